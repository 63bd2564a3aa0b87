import { Popover } from 'radix-ui'
import '../shared/controls/overlays.css'

interface Props {
  label: string
  sentences: string[]
  opener: HTMLElement
  onClose: () => void
}

/** Opens above a button of the status bar. */
export function Explanation({ label, sentences, opener, onClose }: Props) {
  return (
    <Popover.Root open onOpenChange={onClose}>
      <Popover.Anchor virtualRef={{ current: opener }} />
      <Popover.Portal>
        <Popover.Content
          className="popover selectable"
          side="top"
          align="start"
          sideOffset={6}
          collisionPadding={8}
          aria-label={label}
          // The button's own click closes it.
          onInteractOutside={(event) => opener.contains(event.target as Node) && event.preventDefault()}
          onEscapeKeyDown={() => opener.focus()}
        >
          {sentences.map((sentence, place) => (
            <p key={place}>{sentence}</p>
          ))}
        </Popover.Content>
      </Popover.Portal>
    </Popover.Root>
  )
}
