import { resumeDrafts } from '../rewind/drafts'
import * as api from '../shared/backend/api'
import { inHome, keep, recall } from '../shared/backend/kept'
import { overviewQuery, queryClient } from '../shared/backend/queries'
import type { Plan } from '../shared/backend/types'
import { showApplied, stage, type Applied, type Stage } from '../shared/changes/changes'
import { noteSurfacing } from '../shared/controls/surfacing'
import { showToast, toasts, type Toast } from '../shared/controls/toasts'
import { firstPaint } from '../shared/painted'
import { showPanel } from '../shared/settings/preferences'
import { explain } from '../shared/wording/i18n'
import { openViewer, placedVisits, readingPlace, reopenViewer, visits, type Visit } from '../viewer/open'
import { followMessages } from './followMessages'
import { openDialog } from './targetDialog'

/** The field of an open dialog that has text which is not kept. */
let typedIn: Element | null = null

/** Shows what a launch, the tray or a notification asked for. */
export async function showTarget() {
  const target = await api.Resume.TakeTarget()
  const { panel, conversation, dialog } = target
  if (dialog || target.fromDsh) noteSurfacing()
  if (panel) showPanel(panel)
  if (dialog) void openDialog(target, !!typedIn)
  else if (conversation) openViewer(conversation)
  return target
}

/** Puts the page back as the last window left it, and keeps it so for the next. */
export function resume() {
  resumeViewer()
  resumeDrafts()
  resumeResult()
  // A message about a change depends on how DSH is connected. With no home, there is none.
  void firstPaint.then(() => queryClient.prefetchQuery(overviewQuery)).then(resumeMessages)
  followMessages()
  holdWhileTyping()
}

function resumeViewer() {
  reopenViewer(recall<Visit[]>(inHome('visits')) ?? [])
  const save = () => keep(inHome('visits'), placedVisits())
  visits.subscribe(save)
  readingPlace.subscribe(save)
}

/** A change may end while the window is closed. A preview is not kept: it would come back with other ticks. */
function resumeResult() {
  const last = recall<Stage>(inHome('result'))
  if (last?.name === 'result' || last?.name === 'failure') stage.set(last)
  stage.subscribe(() => {
    const now = stage.get()
    const ended = now?.name === 'failure' ? { ...now, cause: explain(now.cause) } : now?.name === 'result' && now
    keep(inHome('result'), ended || undefined)
  })
}

/** Any program of the user's can put values into the tray, and Undo has no preview. */
const isHarmless = (undo: Plan['undo']) =>
  !undo || undo.action === 'unarchive' || (undo.action === 'archive' && !undo.withSnapshots && !undo.removeWorktrees)

/** An offer of Undo lasts longer than a closed window, and a failure stays until it is dismissed. */
function resumeMessages() {
  for (const toast of recall<Toast[]>(inHome('messages')) ?? []) {
    if (toast.until != null && toast.until <= Date.now()) continue
    if (!toast.source) showToast(toast)
    else if (isHarmless((toast.source as Applied).plan.undo)) showApplied(toast.source as Applied)
  }
  toasts.subscribe(() => {
    const lasting = toasts.get().filter(({ isFailure, source, until }) => isFailure || (source && until != null))
    keep(
      inHome('messages'),
      lasting.map((toast) => ({ ...toast, actions: undefined })),
    )
  })
}

/** Text in a dialog is not kept, so a closed window's process stays for as long as that dialog is open. */
function holdWhileTyping() {
  const watch = new MutationObserver(() => {
    if (typedIn?.isConnected) return
    typedIn = null
    watch.disconnect()
    void api.Resume.Hold(false)
  })
  void api.Resume.Hold(false)
  document.addEventListener('beforeinput', ({ target }) => {
    if (!(target instanceof Element) || !target.closest('[role=dialog]')) return
    if (!typedIn) void api.Resume.Hold(true)
    typedIn = target
    watch.observe(document.body, { childList: true, subtree: true })
  })
}
