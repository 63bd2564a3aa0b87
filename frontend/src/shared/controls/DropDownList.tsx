import { Check } from 'lucide-react'
import { Select } from 'radix-ui'
import type { Option } from './DropDown'
import './overlays.css'

interface Props {
  id: string
  label: string
  options: Option<unknown>[]
  /** The place of the present option, or -1. */
  chosen: number
  onChoose: (place: number) => void
  onClose: () => void
  returnFocus: () => void
}

/** A drop-down's open list. It is anchored to a box that lies over the button, which is there before this code is. */
export function DropDownList({ id, label, options, chosen, onChoose, onClose, returnFocus }: Props) {
  return (
    <Select.Root open value={String(chosen)} onValueChange={(place) => onChoose(Number(place))} onOpenChange={onClose}>
      <Select.Trigger asChild>
        <span aria-hidden className="drop-down-anchor" />
      </Select.Trigger>
      <Select.Portal>
        <Select.Content
          id={id}
          className="menu drop-down-list"
          position="popper"
          sideOffset={2}
          collisionPadding={8}
          aria-label={label}
          onCloseAutoFocus={(event) => {
            event.preventDefault()
            returnFocus()
          }}
        >
          {/* The list scrolls in its stead, since Radix hides this one's scroll bar. */}
          <Select.Viewport style={{ flex: 'none', overflowX: 'visible', overflowY: 'visible' }}>
            {options.map((option, place) => (
              <Select.Item key={place} value={String(place)} disabled={option.disabled}>
                <Check />
                <Select.ItemText>{option.label}</Select.ItemText>
              </Select.Item>
            ))}
          </Select.Viewport>
        </Select.Content>
      </Select.Portal>
    </Select.Root>
  )
}
