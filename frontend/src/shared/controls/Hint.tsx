import { Tooltip } from 'radix-ui'
import { useState, type FocusEvent, type MouseEvent, type ReactElement } from 'react'
import './overlays.css'

/** Shows text beside its child on hover, on keyboard focus and on a click. */
export function Hint({ text, children }: { text?: string; children: ReactElement }) {
  const [isHovered, setHovered] = useState(false)
  // Radix closes a tooltip on any scroll, even the one with which Tab brings its trigger into sight.
  const [isTabbedTo, setTabbedTo] = useState(false)
  const letGo = () => setTabbedTo(false)
  function onFocus(event: FocusEvent) {
    event.preventDefault()
    // A closing dialog returns the focus to its button, which should not open the tooltip.
    setTabbedTo(event.currentTarget.matches(':focus-visible'))
  }
  function onClick(event: MouseEvent) {
    if (!text) return letGo()
    // Radix would close it, just when the user wonders why nothing happened.
    event.preventDefault()
    setHovered(true)
  }
  return (
    <Tooltip.Root open={isHovered || isTabbedTo} onOpenChange={setHovered}>
      <Tooltip.Trigger asChild onFocus={onFocus} onBlur={letGo} onClick={onClick}>
        {children}
      </Tooltip.Trigger>
      {text && (
        <Tooltip.Portal>
          {/* The portal lies outside the page's landmarks, so it needs one of its own. */}
          <section aria-label={text}>
            <Tooltip.Content
              className="hint"
              sideOffset={6}
              collisionPadding={8}
              hideWhenDetached
              onEscapeKeyDown={letGo}
            >
              {text}
            </Tooltip.Content>
          </section>
        </Tooltip.Portal>
      )}
    </Tooltip.Root>
  )
}
