import { lastOverview, queryClient } from '../shared/backend/queries'
import { removeToast, reviseToasts, toasts } from '../shared/controls/toasts'
import { explain } from '../shared/wording/i18n'

/** Keeps the messages on screen true while the queue, DSH's state and the unreadable files change. */
export function followMessages() {
  let before = lastOverview()
  return queryClient.getQueryCache().subscribe(() => {
    const now = lastOverview()
    if (!now || now === before) return
    const remaining = now.problems.map(explain)
    const mended = before?.problems.map(explain).filter((problem) => !remaining.includes(problem)) ?? []
    before = now
    for (const toast of toasts.get()) {
      const isMended = mended.some((problem) => `${toast.text} ${toast.detail}`.includes(problem))
      if (isMended && toast.isFailure && !toast.onEnd) removeToast(toast)
    }
    reviseToasts()
  })
}
