import { expect, test } from 'vitest'
import { clippedTexts } from './cut'

test.each([
  ['Short.', 'x'.repeat(100), true, { text: false, reasoning: true }],
  ['x'.repeat(100), '', true, { text: true, reasoning: false }],
  ['字'.repeat(33), 'x'.repeat(100), true, { text: true, reasoning: true }],
  ['Short.', 'Short.', false, { text: false, reasoning: false }],
])('only a text that reaches the limit has more to show (%#)', (text, reasoning, clipped, cut) => {
  expect(clippedTexts({ text, reasoning, clipped })).toEqual(cut)
})
