import { Ellipsis, ChevronDown, ChevronRight } from 'lucide-react'
import { memo, type ReactNode } from 'react'
import { Badge } from '../controls/Badge'
import { IconButton } from '../controls/Button'
import { formatCount } from '../wording/format'
import { useTranslation } from '../wording/i18n'
import { Cells } from './Cells'
import type { Group } from './groups'
import type { ColumnId } from './layout'
import type { Row } from './row'
import type { Ticks } from './ticks'

/** What a list adds to the six columns. */
export interface RowExtras<R extends Row> {
  badges?: (row: R) => ReactNode
  /** Gives every row a second line. */
  note?: (row: R) => ReactNode
  /** Rendered before the menu's button. */
  shortcut?: (row: R) => ReactNode
}

interface Props<R extends Row> extends RowExtras<R> {
  row: R
  order: ColumnId[]
  /** Undefined in a list with no tick boxes. */
  ticked?: boolean
}

function Content<R extends Row>({ row, order, ticked, badges, note, shortcut }: Props<R>): ReactNode {
  const { t } = useTranslation()
  return (
    <>
      {ticked !== undefined && <RowTick row={row} ticked={ticked} />}
      <Cells row={row} order={order} badges={badges} />
      <div role="gridcell" className="row-actions">
        {shortcut?.(row)}
        <IconButton icon={Ellipsis} tabIndex={-1} aria-haspopup="menu" label={t('table.menu')} />
      </div>
      {note && (
        <div role="gridcell" className="row-note">
          {note(row)}
        </div>
      )}
    </>
  )
}

/** All that is in a row. Its clicks are the table's to handle, so scrolling draws only the rows that came into view. */
export const RowContent = memo(Content) as typeof Content

export function GroupContent({ group, order, ticks }: { group: Group<Row>; order: ColumnId[]; ticks?: Ticks }) {
  return (
    <>
      {ticks && <RowTick row={group} ticked={ticks.has(group)} inPart={group.members.some(ticks.has)} />}
      <Cells
        row={{ ...group, workspace: '' }}
        order={order}
        lead={group.isOpen ? <ChevronDown /> : <ChevronRight />}
        badges={() => <Badge>{formatCount(group.members.length)}</Badge>}
      />
      <div role="gridcell" className="row-actions" />
    </>
  )
}

function RowTick({ row, ticked, inPart = false }: { row: Row; ticked: boolean; inPart?: boolean }) {
  const { t } = useTranslation()
  return (
    <div role="gridcell" className="row-tick" title={row.blocked}>
      <input
        type="checkbox"
        tabIndex={-1}
        readOnly
        aria-label={t('table.tick', { name: row.name })}
        aria-description={row.blocked}
        disabled={!!row.blocked}
        checked={ticked}
        ref={(input) => {
          if (input) input.indeterminate = inPart && !ticked
        }}
      />
    </div>
  )
}
