import { Slot } from 'radix-ui'
import { useId, useRef, useState, type FocusEvent, type MouseEvent, type PointerEvent, type ReactElement } from 'react'
import { loadedLater } from '../later'

const HOVER_DELAY_MS = 250

const Bubble = loadedLater(async () => (await import('./HintBubble')).HintBubble)

/** Shows text beside its child on hover, on keyboard focus and on a click. */
export function Hint({ text, children }: { text?: string; children: ReactElement }) {
  const id = useId()
  const [hovered, setHovered] = useState<Element | null>(null)
  // Radix closes a tooltip on any scroll, even the one with which Tab brings its anchor into sight.
  const [tabbedTo, setTabbedTo] = useState<Element | null>(null)
  const timer = useRef<ReturnType<typeof setTimeout>>(undefined)
  const anchor = text ? (hovered ?? tabbedTo) : null

  // Entering is not enough: a button that appears under a resting pointer would take the next Escape with its hint.
  function onPointerMove({ currentTarget }: PointerEvent) {
    timer.current ??= setTimeout(setHovered, HOVER_DELAY_MS, currentTarget)
  }
  function endHover() {
    clearTimeout(timer.current)
    setHovered(null)
  }
  function onPointerLeave() {
    endHover()
    timer.current = undefined
  }
  function close() {
    endHover()
    setTabbedTo(null)
  }
  // A closing dialog returns the focus to its button, which should not open the tooltip.
  const onFocus = ({ currentTarget }: FocusEvent) =>
    setTabbedTo(currentTarget.matches(':focus-visible') ? currentTarget : null)
  // After a click the user wonders why nothing happened.
  const onClick = ({ currentTarget }: MouseEvent) => (text ? setHovered(currentTarget) : close())

  return (
    <>
      <Slot.Root
        aria-describedby={anchor ? id : undefined}
        onPointerMove={onPointerMove}
        onPointerLeave={onPointerLeave}
        onFocus={onFocus}
        onBlur={close}
        onClick={onClick}
      >
        {children}
      </Slot.Root>
      {text && anchor && <Bubble id={id} text={text} anchor={anchor} onDismiss={endHover} onEscape={close} />}
    </>
  )
}
