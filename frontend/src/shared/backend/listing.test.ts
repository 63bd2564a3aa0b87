import { expect, it } from 'vitest'
import { merge } from './listing'
import type { Conversation } from './types'

const [a, b, c] = ['a', 'b', 'c'].map((id) => ({ id, log: '' }) as Conversation) as [
  Conversation,
  Conversation,
  Conversation,
]
const known = { version: 1, conversations: [a, b, c] }
const nothing = { version: 2, whole: false, changed: [], removed: [], logs: [[''], ['/project/', '/log']] }

it('keeps the very same list while nothing changes', () => {
  const next = merge(known, nothing)
  expect(next.conversations).toBe(known.conversations)
  expect(next.version).toBe(2)
})

it('replaces changed conversations and drops removed ones', () => {
  const starred = { ...b, favorite: true }
  expect(merge(known, { ...nothing, changed: [{ ...starred, log: '0' }], removed: ['a'] }).conversations).toEqual([
    starred,
    c,
  ])
})

it('fills in the fields that a row leaves out', () => {
  const defaults = { id: '', favorite: false, bytes: 0 } as Conversation
  const { conversations } = merge(known, { ...nothing, whole: true, defaults, changed: [{ ...a, bytes: 7, log: '1' }] })
  expect(conversations).toEqual([{ id: 'a', favorite: false, bytes: 7, log: '/project/a/log' }])
})

it('starts afresh on a whole list, even an empty one', () => {
  expect(merge(known, { ...nothing, whole: true }).conversations).toEqual([])
})
