import { useEffect, useMemo, useState } from 'react'
import { useKeeping } from '../backend/kept'
import type { Row } from './row'

/** The ticks that the user set or cleared, by row key. Any other row follows its preTicked. */
type Choices = ReadonlyMap<string, boolean>

export const isTicked = (choices: Choices, row: Row) => !row.blocked && (choices.get(row.key) ?? row.preTicked ?? false)

export function choose(choices: Choices, rows: Row[], ticked: boolean): Choices {
  const next = new Map(choices)
  for (const row of rows) if (!row.blocked) next.set(row.key, ticked)
  return next
}

/** A row that left the list must not come back ticked. One that the user unticked stays unticked. */
export function dropRemovedRows(choices: Choices, rows: Row[]): Choices {
  if (choices.size === 0) return choices
  const present = new Set(rows.map((row) => row.key))
  return new Map([...choices].filter(([key, ticked]) => !ticked || present.has(key)))
}

export interface Ticks<R extends Row = Row> {
  /** The ticked rows that the filter shows. Only these are acted on. */
  rows: R[]
  /** How many more are ticked but filtered out. */
  hidden: number
  has: (row: Row) => boolean
  set: (rows: Row[], ticked: boolean) => void
}

/** `all` must keep its identity between renders while the list is unchanged. */
export function useTicks<R extends Row>(all: R[], shown: R[] = all): Ticks<R> {
  const [earlier, save] = useKeeping<[string, boolean][]>('ticks')
  const [choices, setChoices] = useState<Choices>(() => new Map(earlier))
  useEffect(() => save([...choices]), [save, choices])
  // Starting from no rows checks the kept ticks against a list that is there at the first render too.
  const [lastSeen, setLastSeen] = useState<R[]>([])
  if (lastSeen !== all) {
    setLastSeen(all)
    // A list that is still loading has lost no row.
    if (lastSeen.length + all.length > 0) setChoices(dropRemovedRows(choices, all))
  }
  return useMemo(() => {
    const has = (row: Row) => isTicked(choices, row)
    const rows = shown.filter(has)
    return {
      rows,
      hidden: all.filter(has).length - rows.length,
      has,
      set: (changed, ticked) => setChoices((current) => choose(current, changed, ticked)),
    }
  }, [all, shown, choices])
}
