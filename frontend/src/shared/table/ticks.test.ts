import { expect, it } from 'vitest'
import { choose, dropRemovedRows, isTicked } from './ticks'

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
