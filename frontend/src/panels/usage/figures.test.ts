import { expect, test } from 'vitest'
import { roundUp } from './figures'

test('a scale ends on a round number that holds the highest bar', () => {
  expect([0, 7, 1000, 1001, 48_800, 97_700].map(roundUp)).toEqual([10, 10, 1000, 2000, 60_000, 100_000])
})
