import { useEffect, useMemo, useReducer, useState } from 'react'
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

/** Puts a list's rows in the order in which its table draws them. */
export type Order = <R extends Row>(rows: R[]) => R[]

export interface Ticks<R extends Row = Row> {
  /** The ticked rows that the filter shows, from the top of the screen down. Only these are acted on. */
  rows: R[]
  /** How many more are ticked but filtered out. */
  hidden: number
  /** Gives every row that the filter shows, from the top down. */
  listed: () => R[]
  has: (row: Row) => boolean
  set: (rows: Row[], ticked: boolean) => void
  /** Unless the range is new it takes the last one's place, whose other rows become what they were before. */
  setRange: (rows: Row[], ticked: boolean, isNew: boolean) => void
  /** The table calls this with its order. */
  follow: (order: Order) => void
}

interface State {
  choices: Choices
  /** Set while the last change was a range. */
  beforeRange?: Choices
}

export function chooseRange({ choices, beforeRange }: State, rows: Row[], ticked: boolean, isNew: boolean): State {
  const before = (!isNew && beforeRange) || choices
  return { choices: choose(before, rows, ticked), beforeRange: before }
}

/** `all` must keep its identity between renders while the list is unchanged. */
export function useTicks<R extends Row>(all: R[], shown: R[] = all): Ticks<R> {
  const [earlier, save] = useKeeping<[string, boolean][]>('ticks')
  const [{ choices, beforeRange }, setState] = useState<State>(() => ({ choices: new Map(earlier) }))
  useEffect(() => save([...choices]), [save, choices])
  const [order, follow] = useReducer((_: Order | null, next: Order) => next, null)
  // Starting from no rows checks the kept ticks against a list that is there at the first render too.
  const [lastSeen, setLastSeen] = useState<R[]>([])
  if (lastSeen !== all) {
    setLastSeen(all)
    // A list that is still loading has lost no row.
    if (lastSeen.length + all.length > 0) {
      setState({
        choices: dropRemovedRows(choices, all),
        beforeRange: beforeRange && dropRemovedRows(beforeRange, all),
      })
    }
  }
  const hasTicks = useMemo(() => shown.some((row) => isTicked(choices, row)), [shown, choices])
  // Sorted once for all the ticks that follow, and not at all in a list that is only read.
  const ordered = useMemo(() => (hasTicks ? order?.(shown) : undefined), [hasTicks, order, shown])
  return useMemo(() => {
    const has = (row: Row) => isTicked(choices, row)
    const rows = (ordered ?? shown).filter(has)
    return {
      rows,
      hidden: all.filter(has).length - rows.length,
      listed: () => order?.(shown) ?? shown,
      has,
      set: (changed, ticked) => setState((state) => ({ choices: choose(state.choices, changed, ticked) })),
      setRange: (range, ticked, isNew) => setState((state) => chooseRange(state, range, ticked, isNew)),
      follow,
    }
  }, [all, shown, ordered, order, choices])
}
