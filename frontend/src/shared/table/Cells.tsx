import { createContext, use, type ReactNode } from 'react'
import { useNow } from '../clock'
import {
  formatBytes,
  formatCount,
  formatFullTime,
  formatIdle,
  formatShortTime,
  formatTime,
  NO_VALUE,
} from '../wording/format'
import { useTranslation } from '../wording/i18n'
import type { ColumnId } from './layout'
import type { Row } from './row'

interface Props<R extends Row> {
  row: R
  order: ColumnId[]
  /** Rendered before the name. */
  lead?: ReactNode
  badges?: (row: R) => ReactNode
}

/** True while the Time column is narrow. */
export const ShortTimes = createContext(false)

const orDash = (value: number | undefined, format: (value: number) => string) =>
  value == null ? NO_VALUE : format(value)

/** A row's six cells. */
export function Cells<R extends Row>({ row, order, lead, badges }: Props<R>): ReactNode {
  // The formats follow the language.
  useTranslation()
  const now = useNow()
  const format = use(ShortTimes) ? formatShortTime : formatTime
  const cells: Record<ColumnId, { text: string; hint?: string }> = {
    size: { text: orDash(row.bytes, formatBytes) },
    idle: { text: orDash(row.idleSince, (since) => formatIdle(now - since)) },
    name: { text: row.name, hint: row.id && row.id !== row.name ? `${row.name}\n${row.id}` : row.name },
    files: { text: orDash(row.files, formatCount) },
    workspace: { text: row.workspace ?? NO_VALUE, hint: row.workspace },
    time: {
      text: orDash(row.time, (time) => format(time, now)),
      hint: row.time == null ? undefined : formatFullTime(row.time),
    },
  }
  return order.map((id) => (
    <div key={id} role="gridcell" className="cell" data-column={id}>
      {id === 'name' && lead}
      <bdi className="clipped" title={cells[id].hint}>
        {cells[id].text}
      </bdi>
      {id === 'name' && badges?.(row)}
    </div>
  ))
}
