import { useMemo, useState } from 'react'
import { totalBytes, type Row } from './row'
import { sortRows, type Sort } from './sort'
import type { Order, Ticks } from './ticks'

/** Keep its identity between renders. */
export interface Grouping<R extends Row> {
  of: (row: R) => { key: string; name: string }
  /** Groups start folded, unless this is set, as it should be during a search. */
  unfolded?: boolean
}

/** A row that sums up others. Its id is the key that the grouping gave. */
export interface Group<R extends Row> extends Row {
  id: string
  members: R[]
  isOpen: boolean
}

export const isGroup = <R extends Row>(line: R | Group<R>): line is Group<R> => 'members' in line

const latest = (times: (number | undefined)[]) =>
  times.reduce((last, time) => (time != null && (last == null || time > last) ? time : last), undefined)

/** Gives each group, followed by its rows if it is open. Groups sort by their sums and their latest times. */
export function groupRows<R extends Row>(
  rows: R[],
  sort: Sort,
  of: Grouping<R>['of'],
  isOpen: (id: string) => boolean,
) {
  const found = new Map<string, { name: string; members: R[] }>()
  for (const row of rows) {
    const { key, name } = of(row)
    if (!found.has(key)) found.set(key, { name, members: [] })
    found.get(key)!.members.push(row)
  }
  const groups = [...found].map(([id, { name, members }]): Group<R> => ({
    key: `group:${id}`,
    id,
    name,
    members,
    isOpen: isOpen(id),
    bytes: totalBytes(members),
    files: members.reduce((sum, row) => sum + (row.files ?? 0), 0),
    idleSince: latest(members.map((row) => row.idleSince)),
    time: latest(members.map((row) => row.time)),
    blocked: members.every((row) => row.blocked) ? members[0]!.blocked : undefined,
  }))
  const order = sort.column === 'workspace' ? { ...sort, column: 'name' as const } : sort
  return sortRows(groups, order).flatMap((group) => (group.isOpen ? [group, ...group.members] : [group]))
}

const rowsOf = <R extends Row>(lines: (R | Group<R>)[]) =>
  lines.flatMap((line) => (isGroup(line) ? line.members : [line]))

/** A group's tick stands for its rows'. A range that crosses an open group's heading ticks only the rows in the range. */
export function ticksWithGroups(ticks: Ticks): Ticks {
  return {
    ...ticks,
    has: (line) =>
      isGroup(line) ? !line.blocked && line.members.every((row) => row.blocked || ticks.has(row)) : ticks.has(line),
    set: (lines, ticked) => ticks.set(rowsOf(lines), ticked),
    setRange: (lines, ticked, isNew) =>
      ticks.setRange(rowsOf(lines.filter((line) => !isGroup(line) || !line.isOpen)), ticked, isNew),
  }
}

/** The order of a table's rows, those of folded groups included. */
export function orderOf<R extends Row>(sort: Sort, of?: Grouping<R>['of']) {
  return ((rows: R[]) => {
    const sorted = sortRows(rows, sort)
    return of ? rowsOf(groupRows(sorted, sort, of, () => false)) : sorted
  }) as Order
}

/** The lines that a table draws for its sorted rows. */
export function useGroups<R extends Row>(rows: R[], sort: Sort, grouping?: Grouping<R>) {
  // What the user folded during a search is kept apart from what they unfolded before it.
  const [turned, setTurned] = useState<ReadonlySet<string>>(new Set())
  const unfolded = !!grouping?.unfolded
  const lines: (R | Group<R>)[] = useMemo(
    () => (grouping ? groupRows(rows, sort, grouping.of, (id) => turned.has(`${unfolded}:${id}`) !== unfolded) : rows),
    [rows, sort, grouping, turned, unfolded],
  )
  function toggle({ id }: Group<R>) {
    const next = new Set(turned)
    if (!next.delete(`${unfolded}:${id}`)) next.add(`${unfolded}:${id}`)
    setTurned(next)
  }
  return { lines, toggle }
}
