import { Ellipsis } from 'lucide-react'
import { memo, type ReactNode } from 'react'
import { useTranslation } from 'react-i18next'
import { IconButton } from '../controls/Button'
import { Cells } from './Cells'
import type { ColumnId } from './layout'
import type { Row } from './row'
import { RowTick } from './RowTick'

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
