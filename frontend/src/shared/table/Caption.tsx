import { useSortable } from '@dnd-kit/sortable'
import { CSS } from '@dnd-kit/utilities'
import { ChevronDown, ChevronUp } from 'lucide-react'
import { useEffect, useRef, type KeyboardEvent } from 'react'
import { useTranslation } from 'react-i18next'
import { Grip } from './Grip'
import { moveColumn, type ColumnId } from './layout'
import { sortAfterClick, type Sort } from './sort'
import type { LayoutControl } from './useLayout'

interface Props {
  id: ColumnId
  /** What the column holds in this list, where its caption does not say. */
  meaning?: string
  sort: Sort
  control: LayoutControl
  isTabStop: boolean
  onFocus: () => void
  onSort: (sort: Sort) => void
}

export function Caption({ id, meaning, sort, control, isTabStop, onFocus, onSort }: Props) {
  const { t } = useTranslation()
  const { setNodeRef, listeners, transform, transition, isDragging, index } = useSortable({ id })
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
      ref={setNodeRef}
      role="columnheader"
      className={isDragging ? 'caption is-dragged' : 'caption'}
      data-column={id}
      aria-sort={isSorted ? (sort.descending ? 'descending' : 'ascending') : undefined}
      style={{ transform: CSS.Translate.toString(transform), transition }}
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
