import type { DraggableSyntheticListeners } from '@dnd-kit/core'
import { ChevronDown, ChevronUp } from 'lucide-react'
import { useEffect, useRef, type CSSProperties, type KeyboardEvent, type Ref } from 'react'
import { useTranslation } from '../wording/i18n'
import { Grip } from './Grip'
import { moveColumn, type ColumnId } from './layout'
import { sortAfterClick, type Sort } from './sort'
import type { LayoutControl } from './useLayout'

export interface CaptionProps {
  id: ColumnId
  /** What the column holds in this list, where its caption does not say. */
  meaning?: string
  sort: Sort
  control: LayoutControl
  isTabStop: boolean
  onFocus: () => void
  onSort: (sort: Sort) => void
}

export interface CaptionsProps {
  control: LayoutControl
  captions: CaptionProps[]
}

interface Drag {
  ref?: Ref<HTMLDivElement>
  style?: CSSProperties
  listeners?: DraggableSyntheticListeners
  isDragging?: boolean
}

export function Caption({ ref, style, listeners, isDragging, ...props }: CaptionProps & Drag) {
  const { id, meaning, sort, control, isTabStop, onFocus, onSort } = props
  const { t } = useTranslation()
  const index = control.layout.order.indexOf(id)
  const caption = t(`table.columns.${id}`)
  const isSorted = sort.column === id

  // Moving an element takes the focus from it.
  const movedByKey = useRef<HTMLElement | null>(null)
  useEffect(() => {
    movedByKey.current?.focus()
    movedByKey.current = null
  }, [index])

  function onKeyDown(event: KeyboardEvent<HTMLElement>) {
    // It cancels the drag, and must not dismiss a message too.
    if (isDragging && event.key === 'Escape') event.preventDefault()
    const place = index + (event.key === 'ArrowLeft' ? -1 : event.key === 'ArrowRight' ? 1 : 0)
    if (place === index || !control.layout.order[place]) return
    event.preventDefault()
    if (!event.shiftKey) {
      event.currentTarget.closest('[role="row"]')!.querySelectorAll<HTMLElement>('.caption > button')[place]?.focus()
      return
    }
    movedByKey.current = event.currentTarget
    control.store(moveColumn(control.layout, id, place))
  }

  return (
    <div
      ref={ref}
      role="columnheader"
      className={isDragging ? 'caption is-dragged' : 'caption'}
      data-column={id}
      aria-sort={isSorted ? (sort.descending ? 'descending' : 'ascending') : undefined}
      style={style}
      onFocus={onFocus}
    >
      <button
        type="button"
        tabIndex={isTabStop ? 0 : -1}
        title={[meaning, t('table.captionHint')].filter(Boolean).join('\n')}
        {...listeners}
        onClick={() => onSort(sortAfterClick(sort, id))}
        onKeyDown={onKeyDown}
      >
        <span className="clipped">{caption}</span>
        {isSorted && (sort.descending ? <ChevronDown /> : <ChevronUp />)}
      </button>
      <Grip id={id} caption={caption} control={control} isTabStop={isTabStop} />
    </div>
  )
}
