import { expect, it } from 'vitest'
import { modelsOf, readPrice, repriced, rowsOf, typedOf, without, withNewPrice } from './prices'

const read = (input: string, output = '8') => readPrice({ ...typedOf(), input, output })

it.each(['0.5', ' .5 ', '0.50', '０．５', '0。5'])('reads %s as a half', (typed) => {
  expect(read(typed)).toEqual({ price: { input: 0.5, output: 8 }, wrong: [] })
})

it.each(['', '1,500', '-1', '1e3', '$2', '1.2.3', '1234567890'])('refuses “%s”', (typed) => {
  expect(read(typed)).toEqual({ wrong: ['input'] })
})

it('takes an empty row for no price', () => {
  expect(read('', ' ')).toEqual({ wrong: [] })
})

it('reads back what it shows', () => {
  const price = { input: 0.00000012, output: 12345.5, cacheRead: 0 }
  expect(readPrice(typedOf(price)).price).toEqual(price)
})

it('adds a price from today and leaves the saved one as it is', () => {
  const rows = rowsOf({ currency: '', models: { a: { input: 2, output: 8, earlier: [] } } }, ['b', 'a'])
  expect(rows.map(({ model, isOpen }) => [model, isOpen])).toEqual([
    ['b', true],
    ['a', false],
  ])
  const more = withNewPrice(rows, rows[1]!, new Date(2026, 11, 1, 0, 5))
  expect(modelsOf(more)).toEqual({
    a: { from: '2026-12-01', input: 2, output: 8, earlier: [{ from: '', input: 2, output: 8 }] },
  })
  const none = without(without(more, more[2]!), more[1]!)
  expect([none.map(({ model }) => model), modelsOf(none)]).toEqual([['b', 'a'], {}])
})

it('tells a change of past days from a new price', () => {
  const now = new Date(2026, 11, 1)
  const saved = { currency: '', models: { a: { input: 2, output: 8, earlier: [] } } }
  const rows = rowsOf(saved, ['a', 'b'])
  const texts = typedOf({ input: 3, output: 9 })
  const added = (from: string) => [...rows, { ...rows[0]!, from, texts }]
  const filled = rows.map((row) => (row.model === 'b' ? { ...row, texts } : row))
  for (const kept of [rows, filled, added('2026-12-01'), added('2026/12/1'), added('2027年1月1日')]) {
    expect(repriced(saved, kept, now)).toEqual([])
  }
  const removed = without(rows, rows[0]!)
  for (const changed of [removed, removed.map((row) => ({ ...row, texts })), added('2026-1-12')]) {
    expect(repriced(saved, changed, now)).toEqual(['a'])
  }
})
