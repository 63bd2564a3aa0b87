import { expect, it } from 'vitest'
import type { Reason } from '../backend/types'
import { keysOf, type Row } from '../table/row'
import { reachOf } from './reach'

const rows = [...'abcd'].map((key) => ({ key, name: '' }))
const locking = (keys: string) => (row: Row) => (keys.includes(row.key) ? ({ code: 'locked' } as Reason) : undefined)

it('fills a limit from the top, with rows that are not protected', () => {
  const reach = reachOf(rows, locking('a'), 2)
  expect(keysOf(reach.rows)).toEqual(['b', 'c'])
  expect(reach.leftAlone).toMatch(/^Left alone \(1\): It is locked\. Only the first 2 /)
  expect(reach.disabledBecause).toBe(false)
  expect(reachOf(rows, locking(''), 4).leftAlone).toBe('')
})

it('says why there is nothing to do, with each reason once', () => {
  expect(reachOf([], locking('')).disabledBecause).toBe('Tick at least one row first.')
  expect(reachOf(rows, locking('abcd')).disabledBecause).toBe('Left alone (4): It is locked.')
})
