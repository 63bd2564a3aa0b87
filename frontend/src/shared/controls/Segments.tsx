import { formatCount } from '../wording/format'
import { moveWithArrows } from './moveWithArrows'
import './controls.css'

interface Props<T extends string> {
  label: string
  value: string
  options: { value: T; label: string; count?: number }[]
  onChange: (value: T) => void
}

/** A segmented control: a row of options, of which one is selected. */
export function Segments<T extends string>({ label, value, options, onChange }: Props<T>) {
  const tabStop = options.find((option) => option.value === value) ?? options[0]
  return (
    <div role="radiogroup" className="segments" aria-label={label} onKeyDown={moveWithArrows}>
      {options.map((option) => (
        <button
          key={option.value}
          type="button"
          role="radio"
          aria-checked={option.value === value}
          tabIndex={option === tabStop ? 0 : -1}
          onClick={() => option.value !== value && onChange(option.value)}
        >
          {option.label}
          {option.count != null && <span className="muted"> {formatCount(option.count)}</span>}
        </button>
      ))}
    </div>
  )
}
