import type { KeyboardEvent } from 'react'
import { flushSync } from 'react-dom'

/** For a group of buttons that is one stop for Tab. The arrows move within it, and press the button that they reach. */
export function moveWithArrows(event: KeyboardEvent<HTMLElement>) {
  const buttons = [...event.currentTarget.querySelectorAll('button')]
  const here = buttons.indexOf(event.target as HTMLButtonElement)
  const [before, after] = [here - 1, here + 1]
  const place = { ArrowUp: before, ArrowLeft: before, ArrowDown: after, ArrowRight: after, Home: 0, End: -1 }[event.key]
  if (place === undefined || event.altKey || event.ctrlKey || event.metaKey) return
  event.preventDefault()
  const next = buttons.at(place % buttons.length)
  // What the button shows may take the focus, which would interrupt the arrows.
  flushSync(() => next?.click())
  next?.focus()
}
