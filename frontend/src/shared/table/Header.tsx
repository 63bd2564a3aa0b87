import { RotateCcw } from 'lucide-react'
import { memo, useMemo, useState } from 'react'
import { IconButton } from '../controls/Button'
import { loadedLater } from '../later'
import { useTranslation } from '../wording/i18n'
import { Caption, type CaptionsProps } from './Caption'
import { isDefaultLayout, type ColumnId } from './layout'
import type { Row } from './row'
import type { Sort } from './sort'
import type { Ticks } from './ticks'
import type { LayoutControl } from './useLayout'

interface Props {
  rows: Row[]
  ticks?: Ticks
  timeMeaning: string
  sort: Sort
  control: LayoutControl
  onSort: (sort: Sort) => void
}

const StillCaptions = ({ captions }: CaptionsProps) => captions.map((props) => <Caption key={props.id} {...props} />)
const Captions = loadedLater(async () => (await import('./DraggableCaptions')).DraggableCaptions, StillCaptions)

/** Memoised, so that scrolling does not render it again. */
export const Header = memo(function Header({ rows, ticks, timeMeaning, sort, control, onSort }: Props) {
  const { t } = useTranslation()
  const { layout } = control
  // Tab stops at one caption, or it would take a dozen presses to get from the rows to the buttons below them.
  // It starts on the first, since passing one that is out of sight would scroll the ticks and names away.
  const [tabStop, setTabStop] = useState<ColumnId>()
  const captions = layout.order.map((id) => ({
    id,
    meaning: id === 'time' ? timeMeaning : undefined,
    sort,
    control,
    isTabStop: id === (tabStop ?? layout.order[0]),
    onFocus: () => setTabStop(id),
    onSort,
  }))
  return (
    <div role="row" className="table-header" aria-rowindex={1}>
      {ticks && <HeaderTick rows={rows} ticks={ticks} />}
      <Captions control={control} captions={captions} />
      <div role="columnheader" className="row-actions">
        <span className="unseen">{t('table.actions')}</span>
        {!isDefaultLayout(layout) && (
          <IconButton icon={RotateCcw} label={t('table.reset')} onClick={() => control.store(null)} />
        )}
      </div>
    </div>
  )
})

function HeaderTick({ rows, ticks }: { rows: Row[]; ticks: Ticks }) {
  const { t } = useTranslation()
  const tickable = useMemo(() => rows.filter((row) => !row.blocked).length, [rows])
  const ticked = ticks.rows.length
  const isFull = ticked > 0 && ticked === tickable
  return (
    <div role="columnheader" className="row-tick" title={tickable ? t('table.tickAll') : t('table.nothingToTick')}>
      <input
        type="checkbox"
        aria-label={t('table.tickAll')}
        disabled={!tickable}
        checked={isFull}
        ref={(input) => {
          if (input) input.indeterminate = ticked > 0 && !isFull
        }}
        onChange={() => ticks.set(rows, !isFull)}
      />
    </div>
  )
}
