import { useMemo, useRef, useState, type KeyboardEvent, type MouseEvent } from 'react'
import type { Row } from './row'
import type { Ticks } from './ticks'

interface Options {
  rows: Row[]
  /** Changes with the list's filters and its sort. */
  view: string
  ticks?: Ticks
  rowsPerPage: () => number
  scrollTo: (index: number) => void
  openMenu: (index: number) => void
  /** Opens or folds the row. */
  activate: (index: number) => void
  /** Returns true if the row is a group and its state changed. */
  fold: (index: number, folded: boolean) => boolean
}

/** The table's current row, and the clicks and keys that move it and tick rows. */
export function useCursor({ rows, view, ticks, rowsPerPage, scrollTo, openMenu, activate, fold }: Options) {
  const [place, setPlace] = useState({ key: '', index: 0, view })
  // A range starts here, and takes the value that was last set here. It can shrink while the view stays the same.
  const anchor = useRef<{ key: string; ticked: boolean; rangedIn?: string }>({ key: '', ticked: true })

  // The cursor follows its row through a sort, and stays in place when the row leaves, unless a filter took it.
  const index = useMemo(() => {
    const found = rows.findIndex((row) => row.key === place.key)
    return found >= 0 ? found : Math.min(place.view === view ? place.index : 0, rows.length - 1)
  }, [rows, place, view])

  function go(to: number, gesture: 'move' | 'toggle' | 'range') {
    const row = rows[to]
    if (!row) return
    setPlace({ key: row.key, index: to, view })
    if (gesture === 'range') {
      const found = rows.findIndex((other) => other.key === anchor.current.key)
      const from = found >= 0 ? found : index
      if (found < 0) anchor.current = { key: rows[from]?.key ?? '', ticked: true }
      const { ticked, rangedIn } = anchor.current
      ticks?.setRange(rows.slice(Math.min(from, to), Math.max(from, to) + 1), ticked, rangedIn !== view)
      anchor.current.rangedIn = view
      return
    }
    anchor.current = { key: row.key, ticked: gesture === 'move' || !ticks?.has(row) }
    if (gesture === 'toggle') ticks?.set([row], anchor.current.ticked)
  }

  function onRowClick(to: number, event: MouseEvent, onTick: boolean) {
    go(to, event.shiftKey ? 'range' : onTick || event.ctrlKey || event.metaKey ? 'toggle' : 'move')
  }

  function onKeyDown(event: KeyboardEvent) {
    if (event.target !== event.currentTarget || index < 0) return
    const steps: Record<string, number> = {
      ArrowDown: 1,
      ArrowUp: -1,
      PageDown: rowsPerPage(),
      PageUp: -rowsPerPage(),
      End: rows.length,
      Home: -rows.length,
    }
    const step = steps[event.key]
    if (step !== undefined) {
      const to = Math.min(rows.length - 1, Math.max(0, index + step))
      go(to, event.shiftKey ? 'range' : 'move')
      scrollTo(to)
    } else if (event.key === ' ') {
      go(index, event.shiftKey ? 'range' : 'toggle')
    } else if (event.key.toLowerCase() === 'a' && (event.ctrlKey || event.metaKey)) {
      ticks?.set(rows, !event.shiftKey)
    } else if (event.key === 'Enter') {
      activate(index)
    } else if (event.key === 'ArrowLeft' || event.key === 'ArrowRight') {
      if (!fold(index, event.key === 'ArrowLeft')) return
    } else if (event.key === 'ContextMenu' || (event.key === 'F10' && event.shiftKey)) {
      openMenu(index)
    } else {
      return
    }
    event.preventDefault()
  }

  return { index, moveTo: (to: number) => go(to, 'move'), onRowClick, onKeyDown }
}
