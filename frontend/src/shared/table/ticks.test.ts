import { expect, it } from 'vitest'
import { choose, chooseRange, dropRemovedRows, isTicked } from './ticks'

const plain = { key: 'plain', name: '' }
const preTicked = { key: 'pre-ticked', name: '', preTicked: true }
const none = new Map<string, boolean>()

it("lets the user's choice override the pre-tick", () => {
  expect([plain, preTicked].map((row) => isTicked(none, row))).toEqual([false, true])
  expect(isTicked(choose(none, [plain], true), plain)).toBe(true)
  expect(isTicked(choose(none, [preTicked], false), preTicked)).toBe(false)
})

it('never ticks a blocked row, nor remembers the attempt', () => {
  const blocked = { ...plain, blocked: 'It is queued.' }
  expect(isTicked(choose(none, [plain], true), blocked)).toBe(false)
  expect(isTicked(choose(none, [blocked], true), plain)).toBe(false)
})

it('forgets the tick of a row that left, but not that one was spared', () => {
  const choices = choose(choose(none, [plain], true), [preTicked], false)
  expect(isTicked(dropRemovedRows(choices, [plain]), plain)).toBe(true)
  const afterLeaving = dropRemovedRows(choices, [])
  expect([plain, preTicked].map((row) => isTicked(afterLeaving, row))).toEqual([false, false])
})

it('gives the rows that a range leaves what they had before, and keeps an earlier range', () => {
  const rows = [...'abcde'].map((key) => ({ key, name: '', preTicked: key === 'd' }))
  const ticked = ({ choices }: typeof grown) => rows.flatMap((row) => (isTicked(choices, row) ? row.key : [])).join('')
  const grown = chooseRange({ choices: none }, rows.slice(1), true, true)
  expect(ticked(grown)).toBe('bcde')
  const turned = chooseRange(grown, rows.slice(0, 2), true, false)
  expect(ticked(turned)).toBe('abd')
  expect(ticked(chooseRange(turned, rows.slice(4), true, true))).toBe('abde')
})
