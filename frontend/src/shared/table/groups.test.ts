import { expect, it } from 'vitest'
import { groupRows, orderOf, ticksWithGroups } from './groups'
import { keysOf, type Row } from './row'
import type { Ticks } from './ticks'

const rows: Row[] = [
  { key: 'a1', name: '', workspace: 'a', bytes: 3, time: 1 },
  { key: 'a2', name: '', workspace: 'a', bytes: 3, time: 5, blocked: 'Queued' },
  { key: 'b1', name: '', workspace: 'b', bytes: 4 },
]
const of = ({ workspace = '' }: Row) => ({ key: workspace, name: workspace })
const lines = groupRows(rows, { column: 'size', descending: true }, of, (id) => id === 'a')

it('sorts groups by their sums, and lists the rows of the open ones', () => {
  expect(keysOf(lines)).toEqual(['group:a', 'a1', 'a2', 'group:b'])
  expect(lines[0]).toMatchObject({ bytes: 6, time: 5, blocked: undefined })
})

it('ticks a group through its rows', () => {
  let changed: string[] = []
  const note = (set: Row[]) => (changed = keysOf(set))
  const ticks = ticksWithGroups({ has: ({ key }: Row) => key === 'a1', set: note, setRange: note } as unknown as Ticks)
  expect(lines.map(ticks.has)).toEqual([true, true, false, false])
  ticks.set([lines[0]!], true)
  expect(changed).toEqual(['a1', 'a2'])
  ticks.setRange([lines[0]!, lines[1]!, lines[3]!], true, true)
  expect(changed).toEqual(['a1', 'b1'])
  ticks.setRange([lines[0]!], true, false)
  expect(changed).toEqual([])
})

it('orders rows as the screen does: by their groups first', () => {
  const bySize = { column: 'size', descending: true } as const
  expect(keysOf(orderOf(bySize)(rows))).toEqual(['b1', 'a1', 'a2'])
  expect(keysOf(orderOf(bySize, of)(rows))).toEqual(['a1', 'a2', 'b1'])
})
