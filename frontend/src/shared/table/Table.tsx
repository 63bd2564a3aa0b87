import { useVirtualizer } from '@tanstack/react-virtual'
import {
  useId,
  useLayoutEffect,
  useMemo,
  useRef,
  useState,
  type CSSProperties,
  type MouseEvent,
  type ReactNode,
} from 'react'
import { useKept } from '../backend/kept'
import { painted } from '../painted'
import { useStore } from '../store'
import { Empty, Reading, Unreadable } from '../controls/Placeholder'
import { useTopOnChange } from '../controls/useTopOnChange'
import { ShortTimes } from './Cells'
import { isGroup, orderOf, ticksWithGroups, useGroups, type Grouping } from './groups'
import { Header } from './Header'
import { columns } from './layout'
import type { MenuItem, Row } from './row'
import { GroupContent, RowContent, type RowExtras } from './RowContent'
import { RowMenu } from './laterMenu'
import { sortRows, type Sort } from './sort'
import type { Ticks } from './ticks'
import { useCursor } from './useCursor'
import { useKeptScroll } from './useKeptScroll'
import { useLayout } from './useLayout'
import './table.css'

export interface TableProps<R extends Row> extends RowExtras<R> {
  label: string
  rows: R[]
  /** What narrows the list, as any JSON: its search, filters and tab. A change starts it from the top. */
  filters?: unknown
  /** The query that the rows come from. */
  source?: { isPending: boolean; error: unknown }
  /** Why there are no rows. */
  empty: string
  timeMeaning: string
  firstSort: Sort
  /** Left out for a list with no tick boxes. */
  ticks?: Ticks
  /** The row menu's items, in groups. */
  menu: (row: R) => MenuItem[][]
  /** What a double click or Enter does. Where it gives nothing, Enter opens the menu. */
  opener?: (row: R) => (() => void) | undefined
  /** Puts the rows under headings that fold. */
  grouping?: Grouping<R>
  /** Details of the current row, rendered under the table. */
  details?: (row: R) => ReactNode
}

const HEADER_HEIGHT = 30
const ROW_HEIGHT = 30
const NOTE_HEIGHT = 22
const TICK_WIDTH = 38
const ACTIONS_WIDTH = 60
/** A narrower Time column has no room for both a date and an hour. */
const WHOLE_TIME_WIDTH = 116

export function Table<R extends Row>(props: TableProps<R>) {
  const { label, source, grouping, note } = props
  const ticks = useMemo(() => props.ticks && ticksWithGroups(props.ticks), [props.ticks])
  const grid = useRef<HTMLDivElement>(null)
  const control = useLayout(grid, (ticks ? TICK_WIDTH : 0) + ACTIONS_WIDTH)
  const [sort, setSort] = useKept(`sort ${label}`, props.firstSort)
  const sorted = useMemo(() => sortRows(props.rows, sort), [props.rows, sort])
  const { lines: rows, toggle } = useGroups(sorted, sort, grouping)
  const [follow, groupOf] = [ticks?.follow, grouping?.of]
  useLayoutEffect(() => follow?.(orderOf(sort, groupOf)), [follow, sort, groupOf])
  const [menu, setMenu] = useState<{ key: string; x: number; y: number } | null>(null)
  const menuRow = menu && sorted.find((row) => row.key === menu.key)
  const gridId = useId()
  const focusGrid = () => grid.current?.focus({ preventScroll: true })

  const rowHeight = ROW_HEIGHT + (note ? NOTE_HEIGHT : 0)
  const virtualizer = useVirtualizer({
    count: rows.length,
    getScrollElement: () => grid.current,
    estimateSize: () => rowHeight,
    paddingStart: HEADER_HEIGHT,
    scrollPaddingStart: HEADER_HEIGHT,
    overscan: useStore(painted) ? 10 : 0,
  })
  const drawn = virtualizer.getVirtualItems()
  useKeptScroll(grid, label, rows.length > 0)
  const view = JSON.stringify([props.filters, sort])
  useTopOnChange(grid, view)

  const cursor = useCursor({
    rows,
    view,
    ticks,
    rowsPerPage: () => Math.max(1, Math.floor(((grid.current?.clientHeight ?? 0) - HEADER_HEIGHT) / rowHeight)),
    scrollTo: (index) => virtualizer.scrollToIndex(index),
    openMenu: openMenuBelow,
    activate(index) {
      const row = rows[index]!
      if (isGroup(row)) toggle(row)
      else (props.opener?.(row) ?? (() => openMenuBelow(index)))()
    },
    fold(index, folded) {
      const row = rows[index]!
      const turns = isGroup(row) && row.isOpen === folded
      if (turns) toggle(row)
      return turns
    },
  })

  const current = rows[cursor.index]

  /** Where the item is disabled, the menu opens to say why. */
  function runByKey(pressed: string) {
    const items = current && !isGroup(current) ? props.menu(current).flat() : []
    const item = items.find(({ key }) => key === pressed)
    if (item?.disabledBecause) openMenuBelow(cursor.index)
    else item?.run()
  }

  function openMenuBelow(index: number) {
    virtualizer.scrollToIndex(index)
    const { left, top } = grid.current!.getBoundingClientRect()
    openMenu(index, left + TICK_WIDTH, top + HEADER_HEIGHT + (index + 1) * rowHeight - grid.current!.scrollTop)
  }

  function openMenu(index: number, x: number, y: number) {
    cursor.moveTo(index)
    if (!isGroup(rows[index]!)) setMenu({ key: rows[index]!.key, x, y })
  }

  function onRowClick(index: number, event: MouseEvent) {
    const target = event.target as Element
    const button = target.closest('button')
    if (!button) {
      const row = rows[index]!
      const onTick = !!target.closest('.row-tick')
      cursor.onRowClick(index, event, onTick)
      focusGrid()
      if (onTick || event.shiftKey || event.ctrlKey || event.metaKey) return
      if (isGroup(row)) toggle(row)
      else if (event.detail === 2) props.opener?.(row)?.()
    } else if (button.matches('[aria-haspopup="menu"]')) {
      const { left, bottom } = button.getBoundingClientRect()
      openMenu(index, left, bottom)
    }
  }

  const { layout, widths, room } = control
  const { order } = layout
  const isTight = order.some(
    (id) => id !== 'name' && widths[id] < layout.widths[id] && layout.widths[id] === columns[id].width,
  )
  const isWider = order.reduce((sum, id) => sum + widths[id], 0) > room
  const tracks = [...(ticks ? [TICK_WIDTH] : []), ...order.map((id) => widths[id])]
  const sizes = {
    '--tracks': `${tracks.map((width) => `${width}px`).join(' ')} minmax(${ACTIONS_WIDTH}px, 1fr)`,
    // A note starts under the name, unless that would leave it too little room.
    '--note-column': (ticks ? 2 : 1) + Math.min(order.indexOf('name'), isTight ? 0 : 2),
    '--header-height': `${HEADER_HEIGHT}px`,
    '--actions-width': `${ACTIONS_WIDTH}px`,
    '--row-height': `${ROW_HEIGHT}px`,
    minWidth: tracks.reduce((sum, width) => sum + width, ACTIONS_WIDTH),
    height: virtualizer.getTotalSize(),
  } as CSSProperties

  const body = (
    <div className={props.details ? 'panel-body has-details' : 'panel-body'}>
      <div
        ref={grid}
        role={grouping ? 'treegrid' : 'grid'}
        className={rows.length ? 'table-scroller' : 'table-scroller is-empty'}
        tabIndex={0}
        aria-label={label}
        aria-rowcount={rows.length + 1}
        aria-multiselectable={!!ticks}
        aria-activedescendant={
          drawn.some(({ index }) => index === cursor.index) ? `${gridId}-${cursor.index}` : undefined
        }
        data-tight={isTight ? '' : undefined}
        data-wider={isWider ? '' : undefined}
        data-menu-open={menuRow ? '' : undefined}
        onKeyDown={(event) => (event.key === 'F2' ? runByKey(event.key) : cursor.onKeyDown(event))}
      >
        <div role="rowgroup" className="table-sheet" style={sizes}>
          <Header
            rows={sorted}
            ticks={ticks}
            timeMeaning={props.timeMeaning}
            sort={sort}
            control={control}
            onSort={setSort}
          />
          {drawn.map(({ index, start }) => {
            const row = rows[index]!
            return (
              <div
                key={row.key}
                id={`${gridId}-${index}`}
                role="row"
                className={index === cursor.index ? 'table-row is-current' : 'table-row'}
                aria-rowindex={index + 2}
                aria-level={grouping && (isGroup(row) ? 1 : 2)}
                aria-expanded={isGroup(row) ? row.isOpen : undefined}
                aria-selected={ticks?.has(row)}
                style={{ top: start, height: rowHeight }}
                onClick={(event) => onRowClick(index, event)}
                onContextMenu={(event) => {
                  event.preventDefault()
                  openMenu(index, event.clientX, event.clientY)
                }}
              >
                {isGroup(row) ? (
                  <GroupContent group={row} order={order} ticks={ticks} />
                ) : (
                  <RowContent
                    row={row}
                    order={order}
                    ticked={ticks?.has(row)}
                    badges={props.badges}
                    note={note}
                    shortcut={props.shortcut}
                  />
                )}
              </div>
            )
          })}
        </div>
      </div>
      {source?.error ? (
        <Unreadable cause={source.error} />
      ) : (
        !rows.length && (source?.isPending ? <Reading /> : <Empty>{props.empty}</Empty>)
      )}
      {current && !isGroup(current) && props.details?.(current)}
      {menuRow && (
        <RowMenu
          key={menu.key}
          label={menuRow.name}
          x={menu.x}
          y={menu.y}
          groups={props.menu(menuRow)}
          onClose={() => setMenu(null)}
          returnFocus={focusGrid}
        />
      )}
    </div>
  )
  return <ShortTimes value={widths.time < WHOLE_TIME_WIDTH}>{body}</ShortTimes>
}
