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
  /** Gives its words anew when the home's state has changed, or nothing once it has no more to say. */
  revise?: () => Partial<Toast> | undefined
  /** What failed. The next try of that takes the message away. */
  subject?: string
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
  endInTime(toast)
}

function endInTime(toast: Toast) {
  if (toast.until != null) setTimeout(endToast, toast.until - Date.now(), toast)
  else if (!toast.isFailure && !toast.actions?.length) setTimeout(endToast, PLAIN_MESSAGE_MS, toast)
}

/** A toast keeps its identity, which its timer goes by. */
export function reviseToasts() {
  for (const toast of toasts.get().filter(({ revise }) => revise)) {
    const words = toast.revise?.()
    if (!words) removeToast(toast)
    else {
      endInTime(Object.assign(toast, words))
      toasts.set([...toasts.get()])
    }
  }
}

export const clearToasts = () => toasts.set([])

const failureOf = (cause: unknown): Toast => ({ slot: 'failure', text: explain(cause), isFailure: true })

export function reportFailure(cause: unknown) {
  showToast(failureOf(cause))
}

/** Takes away the failure of an earlier try of the same thing, and gives the function that reports this one's. */
export function newTry(subject: string) {
  const earlier = toasts.get().find((toast) => toast.subject === subject)
  if (earlier) removeToast(earlier)
  return (cause: unknown) => showToast({ ...failureOf(cause), subject })
}

/** The same, as options for useMutation. */
export const asNewTry = (subject: string) => ({
  onMutate: () => void newTry(subject),
  onError: (cause: unknown) => newTry(subject)(cause),
})
