import { Tooltip } from 'radix-ui'
import { useImperativeHandle, type Ref } from 'react'
import './overlays.css'

interface Props {
  id: string
  text: string
  anchor: Element
  /** The user scrolled, or pressed elsewhere. */
  onDismiss: () => void
  onEscape: () => void
}

/** Hands Radix an element that was drawn before this code was loaded. */
function Existing({ element, ref }: { element: Element; ref?: Ref<Element> }) {
  useImperativeHandle(ref, () => element, [element])
  return null
}

export function HintBubble({ id, text, anchor, onDismiss, onEscape }: Props) {
  return (
    <Tooltip.Provider disableHoverableContent>
      <Tooltip.Root open onOpenChange={onDismiss}>
        <Tooltip.Trigger asChild>
          <Existing element={anchor} />
        </Tooltip.Trigger>
        <Tooltip.Portal>
          {/* The portal lies outside the page's landmarks, so it needs one of its own. */}
          <section id={id} aria-label={text}>
            <Tooltip.Content
              className="hint"
              sideOffset={6}
              collisionPadding={8}
              hideWhenDetached
              onEscapeKeyDown={onEscape}
            >
              {text}
            </Tooltip.Content>
          </section>
        </Tooltip.Portal>
      </Tooltip.Root>
    </Tooltip.Provider>
  )
}
