import { RadioGroup } from 'radix-ui'
import type { KeyboardEvent } from 'react'
import { flushSync } from 'react-dom'
import { formatCount } from '../wording/format'
import './controls.css'

interface Props<T extends string> {
  label: string
  value: string
  options: { value: T; label: string; count?: number }[]
  onChange: (value: T) => void
}

/** On Shift+Tab Radix takes the group out of the tab order. A dialog must see that at once, or it does not wrap. */
function leaveTabOrder(event: KeyboardEvent) {
  if (event.key === 'Tab' && event.shiftKey) flushSync(() => undefined)
}

/** A segmented control: a row of options, of which one is selected. */
export function Segments<T extends string>({ label, value, options, onChange }: Props<T>) {
  return (
    <RadioGroup.Root
      className="segments"
      aria-label={label}
      value={value}
      onValueChange={(next) => onChange(next as T)}
      onKeyDown={leaveTabOrder}
    >
      {options.map((option) => (
        <RadioGroup.Item key={option.value} value={option.value}>
          {option.label}
          {option.count != null && <span className="muted"> {formatCount(option.count)}</span>}
        </RadioGroup.Item>
      ))}
    </RadioGroup.Root>
  )
}
