import {
  DndContext,
  PointerSensor,
  pointerWithin,
  useSensor,
  useSensors,
  type Announcements,
  type CollisionDetection,
} from '@dnd-kit/core'
import { restrictToHorizontalAxis } from '@dnd-kit/modifiers'
import { horizontalListSortingStrategy, SortableContext } from '@dnd-kit/sortable'
import { RotateCcw } from 'lucide-react'
import { memo, useMemo, useState } from 'react'
import { useTranslation } from 'react-i18next'
import { IconButton } from '../controls/Button'
import { Caption } from './Caption'
import { isDefaultLayout, moveColumn, type ColumnId } from './layout'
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

// A shorter movement is a click, which sorts.
const dragOptions = { activationConstraint: { distance: 5 } }

/** Finds the caption under the pointer, even when the pointer has strayed above or below the header. */
const captionAtPointer: CollisionDetection = (drag) =>
  pointerWithin({
    ...drag,
    pointerCoordinates: drag.pointerCoordinates && { x: drag.pointerCoordinates.x, y: drag.collisionRect.top + 1 },
  })

/** Memoised, so that scrolling does not render it again. */
export const Header = memo(function Header({ rows, ticks, timeMeaning, sort, control, onSort }: Props) {
  const { t } = useTranslation()
  const sensors = useSensors(useSensor(PointerSensor, dragOptions))
  const { layout } = control
  // Tab stops at one caption, or it would take a dozen presses to get from the rows to the buttons below them.
  // It starts on the first, since passing one that is out of sight would scroll the ticks and names away.
  const [tabStop, setTabStop] = useState<ColumnId>()
  const announcements: Announcements = {
    onDragStart: () => undefined,
    onDragOver: () => undefined,
    onDragCancel: () => undefined,
    onDragEnd: ({ active, over }) =>
      over ? t('table.moved', { caption: t(`table.columns.${active.id}`) }) : undefined,
  }
  return (
    <div role="row" className="table-header" aria-rowindex={1}>
      {ticks && <HeaderTick rows={rows} ticks={ticks} />}
      <DndContext
        sensors={sensors}
        modifiers={[restrictToHorizontalAxis]}
        collisionDetection={captionAtPointer}
        autoScroll={{ threshold: { x: 0.05, y: 0 } }}
        accessibility={{ container: document.body, announcements }}
        onDragEnd={({ active, over }) => {
          if (over) control.store(moveColumn(layout, active.id as ColumnId, layout.order.indexOf(over.id as ColumnId)))
        }}
      >
        <SortableContext items={layout.order} strategy={horizontalListSortingStrategy}>
          {layout.order.map((id) => (
            <Caption
              key={id}
              id={id}
              meaning={id === 'time' ? timeMeaning : undefined}
              sort={sort}
              control={control}
              isTabStop={id === (tabStop ?? layout.order[0])}
              onFocus={() => setTabStop(id)}
              onSort={onSort}
            />
          ))}
        </SortableContext>
      </DndContext>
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
