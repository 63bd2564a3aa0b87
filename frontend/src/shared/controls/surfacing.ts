import { createContext } from 'react'
import { createStore } from '../store'

/** A click or a key that comes sooner than this after something appeared was not meant for it. */
export const TIME_TO_READ_MS = 700

/** True while the window has only just come in front of DSH, where the user may still be clicking or typing. */
export const surfacing = createStore(false)

/** The same, but only within a dialog. */
export const DialogIsSurfacing = createContext(false)

let timer: ReturnType<typeof setTimeout>

export function noteSurfacing() {
  surfacing.set(true)
  clearTimeout(timer)
  timer = setTimeout(surfacing.set, TIME_TO_READ_MS, false)
}
