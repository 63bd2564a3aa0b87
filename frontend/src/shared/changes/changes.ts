import * as api from '../backend/api'
import { changingProgress } from '../backend/events'
import { lastOverview, reload } from '../backend/queries'
import type { Plan, Request, RequestFor } from '../backend/types'
import { endToast, newTry, reportFailure, showToast, toasts, type Toast } from '../controls/toasts'
import { createStore } from '../store'
import { joinSentences, t } from '../wording/i18n'
import { describeQueued, followQueue, LEFT_QUEUE } from './queue'
import { byStatus, commonReason } from './tally'

/** A request with explicit ids. The page never selects items by a threshold alone. */
export type Change = Request & { ids: string[] }

/** An export and a mark are no actions of the backend, but they share the plan dialog. */
export type ExportJob = { action: 'export'; ids: string[]; folder?: string }
export type MarkJob = { action: 'favorite' | 'unfavorite' | 'lock' | 'unlock'; ids: string[] }
/** Only DSH's page needs an unlock confirmed. */
export type UnlockJob = { action: 'unlock'; ids: string[] }
export type Previewed = Request | ExportJob | UnlockJob
export type Job = Request | ExportJob | MarkJob

const otherJobs = ['export', 'favorite', 'unfavorite', 'lock', 'unlock']
export const isRequest = (job: Job): job is Request => !otherJobs.includes(job.action)

export type Stage =
  | { name: 'preview'; request: Previewed }
  | { name: 'running'; request: Job }
  | { name: 'result'; request: Job; plan: Plan }
  | { name: 'failure'; request: Job; cause: unknown }

/** What the plan dialog shows. Null while it is closed. */
export const stage = createStore<Stage | null>(null)

export const closeDialog = () => stage.set(null)

let isRunning = false

/** Opens the plan dialog on a preview. */
export function review(request: Change | ExportJob | UnlockJob) {
  if (request.ids.length > 0) reviewAll(request)
}

/** For a relink, an import or Repair all, which finds its own items. */
export function reviewAll(request: Previewed) {
  if (!isRunning) stage.set({ name: 'preview', request })
}

export const reviewConnect = () => review({ action: 'connect', ids: ['bridge'] })
export const reviewDisconnect = () => review({ action: 'disconnect', ids: ['bridge'] })

async function run(change: () => Promise<Plan>): Promise<Plan> {
  isRunning = true
  changingProgress.set(null)
  try {
    return await change()
  } finally {
    await reload()
    isRunning = false
  }
}

export async function runInDialog(request: Job, change: () => Promise<Plan>) {
  stage.set({ name: 'running', request })
  try {
    stage.set({ name: 'result', request, plan: await run(change) })
  } catch (cause) {
    stage.set({ name: 'failure', request, cause })
  }
}

export const confirm = (request: Request, keys: string[]) =>
  runInDialog(request, () =>
    request.action === 'delete' ? api.App.Delete(request, keys) : api.Changes.Confirm(request, keys),
  )

/** Makes a harmless change with no preview, and shows its results. */
export async function applyWithResults(request: Change) {
  if (request.ids.length > 0 && !isRunning) await runInDialog(request, () => api.Changes.Apply(request))
}

// Quicker work ends without the dialog flashing up.
const SHOW_PROGRESS_AFTER_MS = 500
const UNDO_SLOT = 'undo'

/** Makes a reversible change with no preview, and offers Undo. An archive that may remove a worktree is previewed. */
export async function applyWithUndo(request: Change & RequestFor<'archive' | 'unarchive' | 'rename'>) {
  if (request.ids.length === 0 || isRunning) return
  // End the previous Undo before an archive, but after an unarchive, which may still restore its snapshots.
  if (request.action === 'archive') endOffer()
  const plan = await apply(request.action === 'archive' ? { ...request, offerUndo: true } : request)
  if (!plan) return
  const toConfirm = plan.items.filter((item) => item.needsConsent).map(({ id }) => id)
  if (request.action === 'archive') review({ ...request, ids: toConfirm, removeWorktrees: true })
  if (toConfirm.length > 0 && toConfirm.length === plan.items.length) return
  endOffer()

  showApplied({ request, plan: { ...plan, items: plan.items.filter((item) => !item.needsConsent) } as Plan })
}

export type Applied = { request: Request; plan: Plan }

/** Says what a change did, and offers its Undo. */
export function showApplied(source: Applied) {
  const { request, plan } = source
  const { undo } = plan
  const actions = undo ? [{ label: t('changes.undo'), closes: true, run: () => void applyUndo(undo) }] : []
  const toast: Partial<Toast> = { slot: UNDO_SLOT, source }
  if (undo) {
    toast.until = plan.undoUntil
    toast.onEnd = () => (undoEnded = api.Changes.EndUndo().catch(reportFailure))
  }
  showSummary(request, plan, toast, actions)
}

/** Stars, unstars, locks or unlocks, and shows how many changed. It does not wait for a change that is under way. */
export async function mark(request: MarkJob) {
  if (request.ids.length === 0) return
  const report = newTry(request.action)
  try {
    showSummary(request, await api.Conversations.Mark(request.action, request.ids).finally(reload))
  } catch (cause) {
    report(cause)
  }
}

function endOffer() {
  const offer = toasts.get().find((toast) => toast.slot === UNDO_SLOT)
  if (offer) endToast(offer)
}

// EndUndo recycles all snapshots kept for Undo, so it must finish before the next archive starts.
let undoEnded = Promise.resolve()

async function applyUndo(undo: Request) {
  const plan = await apply(undo)
  if (!plan) return
  // A remark says that something, such as the snapshots, has not come back.
  const isPlain = plan.items.every(({ status, why, unqueued }) => status === 'done' && (!why || unqueued))
  showSummary(undo, plan, isPlain ? { text: t('changes.undone') } : {})
}

async function apply(request: Request): Promise<Plan | null> {
  const slow = setTimeout(() => stage.set({ name: 'running', request }), SHOW_PROGRESS_AFTER_MS)
  const send = () => (request.action === 'archive' ? api.App.Archive(request) : api.Changes.Apply(request))
  const report = newTry(request.action)
  try {
    return await run(() => undoEnded.then(send))
  } catch (cause) {
    report(cause)
    return null
  } finally {
    clearTimeout(slow)
    closeDialog()
  }
}

/** While any of the items is queued, the message follows the queue. */
function showSummary(request: Job, plan: Plan, toast: Partial<Toast> = {}, actions: Toast['actions'] = []) {
  function words() {
    const summary = summarise(request, plan)
    return summary && { ...summary, actions: [...actions, ...summary.actions] }
  }
  const first = words()
  const revise = plan.items.some(({ status }) => status === 'queued') ? words : undefined
  if (first) showToast({ slot: 'applied', ...first, revise, ...toast })
}

/** Gives nothing once all that it would tell of has left the queue. */
function summarise(request: Job, plan: Plan) {
  const overview = lastOverview()
  const items = overview ? followQueue(plan.items, overview.queue) : plan.items
  if (items.length > 0 && items.every(({ status }) => status === LEFT_QUEUE)) return undefined
  const { done, queued, skipped, failed } = byStatus(items)
  const left = skipped.length + failed.length
  const sentences = [
    done.length > 0 && t(`changes.applied.${request.action}`, { count: done.length }),
    queued.length > 0 && describeQueued(queued.length, overview),
    left > 0 && t('changes.left', { count: left }),
  ]
  const isInstalled = overview?.bridge === 'current'
  const hasMoreToSay = left > 0 || done.some((item) => item.why) || (queued.length > 0 && isInstalled)
  const details = { label: t('changes.details'), run: () => stage.set({ name: 'result', request, plan }) }
  const connect = { label: t('bridge.connect'), run: reviewConnect }
  return {
    text: joinSentences(sentences) || t('changes.nothing'),
    detail: commonReason([...failed, ...skipped]),
    isFailure: left > 0,
    actions: [...(hasMoreToSay ? [details] : []), ...(queued.length > 0 && !isInstalled ? [connect] : [])],
  }
}
