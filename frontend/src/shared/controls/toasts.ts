import { createStore } from '../store'
import { explain } from '../wording/i18n'

export interface Toast {
  /** A new toast replaces the one in the same slot. */
  slot: string
  text: string
  detail?: string
  /** The detail only repeats what the user has seen in a preview. */
  wasForeseen?: boolean
  isFailure?: boolean
  actions?: { label: string; run: () => void; closes?: boolean }[]
  /** When it closes by itself. By default a plain message closes soon, and any other stays. */
  until?: number
  /** Called when it is dismissed or runs out, but not when an action closes it. */
  onEnd?: () => void
  /** What it was made from, so that the next window can make it again. */
  source?: unknown
}

const PLAIN_MESSAGE_MS = 4000

export const toasts = createStore<Toast[]>([])

export function removeToast(toast: Toast) {
  toasts.set(toasts.get().filter((other) => other !== toast))
}

export function endToast(toast: Toast) {
  if (!toasts.get().includes(toast)) return
  removeToast(toast)
  toast.onEnd?.()
}

export function showToast(toast: Toast) {
  toasts.set([...toasts.get().filter((other) => other.slot !== toast.slot), toast])
  if (toast.until != null) setTimeout(endToast, toast.until - Date.now(), toast)
  else if (!toast.isFailure && !toast.actions?.length) setTimeout(endToast, PLAIN_MESSAGE_MS, toast)
}

export const clearToasts = () => toasts.set([])

export function reportFailure(cause: unknown) {
  showToast({ slot: 'failure', text: explain(cause), isFailure: true })
}
