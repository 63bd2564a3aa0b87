import type { rewind, wording } from '../../wailsjs/go/models'
import * as api from '../shared/backend/api'
import { queryClient, reload } from '../shared/backend/queries'
import { reasonKinds } from '../shared/backend/reasonKinds'
import type { Plan, RequestFor } from '../shared/backend/types'
import { applyWithResults } from '../shared/changes/changes'
import { showToast } from '../shared/controls/toasts'
import { createStore } from '../shared/store'
import { explain, joinSentences, t } from '../shared/wording/i18n'
import { openAtTurn } from '../viewer/open'
import { encode, setDraft, type Draft, type Message } from './drafts'

export type RewindPreview = rewind.Preview
export type RewindFile = rewind.File

export type Scope = 'both' | 'conversation' | 'files'

export type Question =
  | { kind: 'undo' | 'withdraw' | 'redo'; message: Message }
  | { kind: 'resend'; message: Message; draft: Draft }
  /** One file goes back to before a turn or, with `only`, loses that turn's change. */
  | { kind: 'file'; conversationId: string; path: string; turn: number; only: boolean }
  | { kind: 'version'; conversationId: string; path: string; version: string }

/** Starts the keys of the queries that compare what files held with what they hold now. */
export const FILE_HISTORY = 'file-history'

/** What the dialog asks. Null while it is closed. */
export const question = createStore<Question | null>(null)

/** Counts the messages that were sent again, so that the viewer can go to each. */
export const resends = createStore(0)

export const closeQuestion = () => question.set(null)

/** With `file`, it is about that one alone. A preview needs the attachments' names, but not their data. */
export function requestFor(
  asked: Question,
  scope: Scope,
  file?: string,
): RequestFor<'rewind' | 'redo' | 'restore-file'> {
  if (asked.kind === 'version')
    return { action: 'restore-file', ids: [asked.conversationId], path: asked.path, version: asked.version }
  const [withFiles, filesOnly] = [scope !== 'conversation', scope === 'files']
  if (asked.kind === 'file') {
    const { conversationId, path, turn, only } = asked
    const rewind = { turn, only, turnFiles: only, filesOnly, file: path }
    return { action: 'rewind', ids: [conversationId], withFiles, rewind }
  }
  const { conversationId, messageId, turn } = asked.message
  const ids = [conversationId]
  if (asked.kind === 'redo') return { action: 'redo', ids, withFiles, filesOnly, turn, file }
  const only = asked.kind === 'withdraw'
  const resend =
    asked.kind === 'resend'
      ? { text: asked.draft.text, attachments: asked.draft.files.map(({ name }) => ({ name, data: '' })) }
      : undefined
  const rewind = { message: messageId, only, turnFiles: only && withFiles, filesOnly, resend, file }
  return { action: 'rewind', ids, withFiles, rewind }
}

/** Reads the diff that a long preview left out. It must start from the content that the preview saw. */
export async function readDiff(asked: Question, scope: Scope, { path, seen }: RewindFile) {
  const [file] = (await api.History.Preview(requestFor(asked, scope, path))).files
  if (file?.seen !== seen) throw new Error(t('rewind.fileChanged'))
  return file
}

async function send(request: ReturnType<typeof requestFor>, key: string): Promise<{ plan: Plan; newId?: string }> {
  if (request.action === 'redo') return api.History.Redo(request, key)
  return {
    plan: await (request.action === 'rewind' ? api.App.Rewind(request, key) : api.Changes.Confirm(request, [key])),
  }
}

const refresh = () => Promise.all([reload(), queryClient.invalidateQueries({ queryKey: [FILE_HISTORY] })])

/** Makes the change. It rejects with the reason unless all of it was done, and a draft is then kept. */
export async function applyRewind(
  asked: Question,
  scope: Scope,
  preview: RewindPreview,
  ticked: ReadonlySet<RewindFile>,
) {
  const request = requestFor(asked, scope)
  if (request.action !== 'restore-file') {
    request.tick = [...ticked].map(({ path }) => path)
    request.untick = preview.files.filter((file) => !ticked.has(file)).map(({ path }) => path)
  }
  if (request.action === 'rewind' && request.rewind?.resend && asked.kind === 'resend')
    request.rewind.resend.attachments = await Promise.all(asked.draft.files.map(encode))

  const { plan, newId } = await send(request, preview.key).finally(refresh)
  const { status, why, stale } = plan.items[0]!
  // That reason is worded for a line in a list, and says too little by itself.
  if (stale) throw new Error(t('rewind.changedMeanwhile'))
  if (status !== 'done') throw why
  if (asked.kind === 'resend') {
    setDraft(asked.message, undefined)
    resends.set(resends.get() + 1)
  }
  const changesConversation = preview.hides || preview.queued.length > 0 || asked.kind === 'resend' || newId
  announce(plan, preview, changesConversation ? t(`rewind.done.${asked.kind}`) : '')
  if (newId) openAtTurn(newId)
}

const isAmong = (why: wording.Reason | undefined, codes: string[]): boolean =>
  !why || (codes.includes(why.code) && isAmong(why.cause, codes))

function announce({ items, undo, undoUntil }: Plan, preview: RewindPreview, aboutConversation: string) {
  const { files, why } = items[0]!
  const count = files.filter(({ status }) => status === 'done').length
  const ids = undo?.ids
  showToast({
    slot: 'rewind',
    text: joinSentences([aboutConversation, count > 0 && t('rewind.done.files', { count })]),
    detail: why ? explain(why) : undefined,
    wasForeseen: isAmong(why, [...reasonKinds.rewindQueued, ...preview.remarks.map(({ code }) => code)]),
    until: undoUntil ?? undefined,
    actions: ids
      ? [
          {
            label: t('rewind.undoFiles'),
            closes: true,
            run: () => void applyWithResults({ ...undo, ids }).then(refresh),
          },
        ]
      : [],
  })
}
