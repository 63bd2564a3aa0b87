import { ChevronDown } from 'lucide-react'
import { useId, useRef, useState, type ComponentProps, type KeyboardEvent } from 'react'
import { loadedOnDemand } from '../later'
import './controls.css'

export interface Option<T> {
  value: T
  label: string
  disabled?: boolean
}

interface Props<T> extends Pick<ComponentProps<'button'>, 'id' | 'autoFocus' | 'className'> {
  label: string
  value: T
  options: Option<T>[]
  /** Shown while the value is none of the options. */
  placeholder?: string
  onChange: (value: T) => void
}

const List = loadedOnDemand(async () => (await import('./DropDownList')).DropDownList)

/** Stands in for a select element, whose list the system would draw in its own theme. */
export function DropDown<T>({ label, value, options, placeholder, onChange, className = '', ...rest }: Props<T>) {
  const [isOpen, setOpen] = useState(false)
  const button = useRef<HTMLButtonElement>(null)
  const listId = useId()
  const chosen = options.findIndex((option) => option.value === value)
  const text = options[chosen]?.label

  function onKeyDown(event: KeyboardEvent) {
    const { key, ctrlKey, altKey, metaKey } = event
    if (key === 'ArrowDown' || key === 'ArrowUp') {
      event.preventDefault()
      setOpen(true)
    } else if (/^\S$/.test(key) && !ctrlKey && !altKey && !metaKey) {
      const next = [...options.slice(chosen + 1), ...options].find(
        (option) => !option.disabled && option.label.toLowerCase().startsWith(key.toLowerCase()),
      )
      if (next && next.value !== value) onChange(next.value)
    }
  }

  return (
    <span className={`drop-down ${className}`}>
      <button
        ref={button}
        type="button"
        role="combobox"
        className="field"
        aria-label={label}
        aria-haspopup="listbox"
        aria-expanded={isOpen}
        aria-controls={isOpen ? listId : undefined}
        onClick={() => setOpen(true)}
        onKeyDown={onKeyDown}
        {...rest}
      >
        <span className={text ? 'clipped' : 'clipped muted'}>{text ?? placeholder}</span>
        <ChevronDown />
      </button>
      {isOpen && (
        <List
          id={listId}
          label={label}
          options={options}
          chosen={chosen}
          onChoose={(place) => onChange(options[place]!.value)}
          onClose={() => setOpen(false)}
          returnFocus={() => button.current?.focus({ preventScroll: true })}
        />
      )}
    </span>
  )
}
