import type { KeyboardEvent } from 'react'
import { flushSync } from 'react-dom'

/** For a group of buttons that is one stop for Tab. The arrows move within it, and press the button that they reach. */
export function moveWithArrows(event: KeyboardEvent<HTMLElement>) {
  const buttons = [...event.currentTarget.querySelectorAll('button')]
  const here = buttons.indexOf(event.target as HTMLButtonElement)
  const sideways = event.currentTarget.matches('[role=radiogroup]') && { ArrowLeft: here - 1, ArrowRight: here + 1 }
  const place = { ArrowUp: here - 1, ArrowDown: here + 1, Home: 0, End: -1, ...sideways }[event.key]
  if (place === undefined || event.altKey || event.ctrlKey || event.metaKey) return
  event.preventDefault()
  const next = buttons.at(place % buttons.length)
  // What the button shows may take the focus, which would interrupt the arrows.
  flushSync(() => next?.click())
  next?.focus()
}
