import { useRef, type KeyboardEvent, type PointerEvent } from 'react'
import { useTranslation } from 'react-i18next'
import { columns, nextWidth, resizeColumn, type ColumnId } from './layout'
import type { LayoutControl } from './useLayout'

const ARROW_STEP = 10

interface Props {
  id: ColumnId
  caption: string
  control: LayoutControl
  isTabStop: boolean
}

/** The right edge of a caption. */
export function Grip({ id, caption, control, isTabStop }: Props) {
  const { t } = useTranslation()
  const drag = useRef<{ x: number; width: number } | null>(null)
  const width = control.layout.widths[id]
  const resized = (to: number) => resizeColumn(control.layout, id, to)

  function onPointerDown(event: PointerEvent) {
    if (event.button !== 0) return
    event.currentTarget.setPointerCapture(event.pointerId)
    drag.current = { x: event.clientX, width }
  }

  function onPointerMove(event: PointerEvent) {
    if (drag.current) control.preview(resized(drag.current.width + event.clientX - drag.current.x))
  }

  function onPointerUp(event: PointerEvent) {
    const start = drag.current
    if (start && event.clientX !== start.x) control.store(resized(start.width + event.clientX - start.x))
    endDrag()
  }

  function endDrag() {
    drag.current = null
    control.preview(null)
  }

  function onKeyDown(event: KeyboardEvent) {
    const widths: Record<string, number> = {
      ArrowLeft: width - ARROW_STEP,
      ArrowRight: width + ARROW_STEP,
      Enter: nextWidth(id, width),
      Backspace: columns[id].width,
    }
    const to = widths[event.key]
    if (to === undefined) return
    event.preventDefault()
    control.store(resized(to))
  }

  return (
    <div
      className="grip"
      role="separator"
      tabIndex={isTabStop ? 0 : -1}
      aria-orientation="vertical"
      aria-label={t('table.widthOf', { caption })}
      aria-valuenow={width}
      aria-valuemin={columns[id].min}
      aria-valuemax={columns[id].max}
      title={t('table.gripHint')}
      onPointerDown={onPointerDown}
      onPointerMove={onPointerMove}
      onPointerUp={onPointerUp}
      onPointerCancel={endDrag}
      onDoubleClick={() => control.store(resized(nextWidth(id, width)))}
      onKeyDown={onKeyDown}
    />
  )
}
