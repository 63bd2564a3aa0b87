import { flushSync } from 'react-dom'
import type { cli } from '../../wailsjs/go/models'
import { beginDraft, drafts, keyOf, setDraft, summoned } from '../rewind/drafts'
import { closeQuestion, question } from '../rewind/rewind'
import * as api from '../shared/backend/api'
import { queryClient } from '../shared/backend/queries'
import { closeDialog, review, stage, type Stage } from '../shared/changes/changes'
import { noteSurfacing } from '../shared/controls/surfacing'
import { reportFailure, showToast, toasts } from '../shared/controls/toasts'
import { handingOver, openViewer, visits } from '../viewer/open'
import { t } from '../shared/wording/i18n'

/** How many pixels above the entry after a message are kept in sight, for that message's editor. */
const ROOM_FOR_EDITOR = 340

let stopFollowing = () => {}

/** Opens the dialog that a launch names. It takes the place of one that is open, unless that would lose work. */
export async function openDialog(target: cli.Target, hasTypedText: boolean) {
  const { dialog, conversation: id = '', turn = 0 } = target
  if (hasTypedText || stage.get()?.name === 'running' || queryClient.isMutating())
    return showToast({ slot: 'target', text: t('bridge.busy') })
  stopFollowing()
  // The new dialog must start with none of the old one's choices.
  flushSync(() => {
    closeDialog()
    closeQuestion()
    handingOver.set(null)
  })
  if (dialog === 'changes') return openViewer(id, { turn, changesOf: turn })

  let draft = ''
  if (dialog === 'delete' || dialog === 'move' || dialog === 'export' || dialog === 'unlock')
    review({ action: dialog, ids: [id] })
  else if (dialog === 'handover') handingOver.set(id)
  else {
    const opened = await openAtMessage(id, target).catch(reportFailure)
    if (!opened) return
    if (dialog === 'edit') draft = opened
  }
  if (target.fromDsh) goBackAfterwards(draft)
}

/** Gives the message's key, unless the user has gone elsewhere while its log was read. */
async function openAtMessage(id: string, { dialog, message: messageId = '' }: cli.Target) {
  openViewer(id)
  const waiting = visits.get()
  const { index, turn, text, attachments } = await api.Viewer.Prompt(id, messageId)
  if (visits.get() !== waiting) return
  const message = { conversationId: id, turn, messageId }
  if (dialog === 'undo' || dialog === 'withdraw') {
    openViewer(id, { turn, place: { entry: index, depth: 0 } })
    // Reading the log may have taken a while.
    noteSurfacing()
    question.set({ kind: dialog, message })
  } else {
    openViewer(id, { turn, place: { entry: index + 1, depth: -ROOM_FOR_EDITOR } })
    summoned.set(keyOf(message))
    const draft = drafts.get()[keyOf(message)]
    if (draft) setDraft(message, { ...draft, isOpen: true })
    else void beginDraft(message, text, attachments ?? [])
  }
  return keyOf(message)
}

/** Returns to DSH when the dialog or the editor has ended, unless Keeper has something to say about it. */
function goBackAfterwards(draft: string) {
  const [earlier, opened] = [toasts.get(), visits.get()]
  function look() {
    if (isPlainResult(stage.get())) return closeDialog()
    if (stage.get() || question.get() || handingOver.get()) return
    if (drafts.get()[draft]?.isOpen) return visits.get() === opened || stopFollowing()
    stopFollowing()
    const later = toasts.get().filter((toast) => !earlier.includes(toast))
    const hasMoreToSay = later.some(({ detail, wasForeseen, isFailure }) => isFailure || (detail && !wasForeseen))
    if (!hasMoreToSay) api.Resume.BackToDSH().catch(reportFailure)
  }
  // One dialog may lead to another, and a message follows its dialog's end.
  let timer: ReturnType<typeof setTimeout>
  const lookSoon = () => {
    clearTimeout(timer)
    timer = setTimeout(look)
  }
  const ends = [stage, question, handingOver, drafts, visits].map((store) => store.subscribe(lookSoon))
  stopFollowing = () => {
    clearTimeout(timer)
    ends.forEach((end) => end())
  }
}

/** DSH itself shows that a conversation is gone or has moved. An export's result says where the file is. */
function isPlainResult(now: Stage | null) {
  if (now?.name !== 'result' || (now.request.action !== 'delete' && now.request.action !== 'move')) return false
  const to = 'to' in now.request ? now.request.to : undefined
  return now.plan.items.every(
    ({ status, why, went, files }) =>
      status === 'done' && !why && (went !== 'bin' || to === 'bin') && !files.some((file) => file.status === 'failed'),
  )
}
