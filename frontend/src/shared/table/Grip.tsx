import { useRef, type KeyboardEvent, type PointerEvent } from 'react'
import { useTranslation } from '../wording/i18n'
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
  const width = control.widths[id]
  const store = (to: number) => control.store(resizeColumn(control.layout, id, to))
  const cycle = () => store(nextWidth(id, control.layout.widths[id]))

  function onPointerDown(event: PointerEvent) {
    if (event.button !== 0) return
    event.currentTarget.setPointerCapture(event.pointerId)
    drag.current = { x: event.clientX, width }
  }

  function onPointerMove(event: PointerEvent) {
    if (drag.current) control.preview({ id, width: drag.current.width + event.clientX - drag.current.x })
  }

  function onPointerUp(event: PointerEvent) {
    const start = drag.current
    if (start && event.clientX !== start.x) control.resize(id, start.width + event.clientX - start.x)
    endDrag()
  }

  function endDrag() {
    drag.current = null
    control.preview(null)
  }

  function onKeyDown(event: KeyboardEvent) {
    const actions: Record<string, () => void> = {
      ArrowLeft: () => control.resize(id, width - ARROW_STEP),
      ArrowRight: () => control.resize(id, width + ARROW_STEP),
      Enter: cycle,
      Backspace: () => store(columns[id].width),
    }
    const act = actions[event.key]
    if (!act) return
    event.preventDefault()
    act()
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
      onDoubleClick={cycle}
      onKeyDown={onKeyDown}
    />
  )
}
