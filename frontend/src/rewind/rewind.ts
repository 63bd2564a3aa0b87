import { t } from 'i18next'
import type { rewind } from '../../wailsjs/go/models'
import * as api from '../shared/backend/api'
import { reload } from '../shared/backend/queries'
import type { Plan, RequestFor } from '../shared/backend/types'
import { applyWithResults } from '../shared/changes/changes'
import { showToast } from '../shared/controls/toasts'
import { createStore } from '../shared/store'
import { explain, joinSentences } from '../shared/wording/i18n'
import { encode, setDraft, type Draft, type Message } from './drafts'

type RewindPreview = rewind.Preview
export type RewindFile = rewind.File

export type Scope = 'both' | 'conversation' | 'files'

export interface Question {
  kind: 'undo' | 'withdraw' | 'resend'
  message: Message
  /** What a resend sends. */
  draft?: Draft
}

/** What the dialog asks. Null while it is closed. */
export const question = createStore<Question | null>(null)

/** Counts the messages that were sent again, so that the viewer can go to each. */
export const resends = createStore(0)

export const closeQuestion = () => question.set(null)

/** A preview needs the attachments' names, but not their data. */
export function requestFor({ kind, message, draft }: Question, scope: Scope): RequestFor<'rewind'> {
  const resend = draft && { text: draft.text, attachments: draft.files.map(({ name }) => ({ name, data: '' })) }
  return {
    action: 'rewind',
    ids: [message.conversationId],
    withFiles: kind !== 'withdraw' && scope !== 'conversation',
    rewind: { message: message.messageId, only: kind === 'withdraw', filesOnly: scope === 'files', resend },
  }
}

/** Makes the change. It rejects with the reason unless all of it was done, and a draft is then kept. */
export async function applyRewind(asked: Question, scope: Scope, preview: RewindPreview, ticked: RewindFile[]) {
  const request = requestFor(asked, scope)
  request.tick = ticked.map(({ path }) => path)
  request.untick = preview.files.filter((file) => !ticked.includes(file)).map(({ path }) => path)
  if (request.rewind?.resend && asked.draft)
    request.rewind.resend.attachments = await Promise.all(asked.draft.files.map(encode))

  const plan = await api.App.Rewind(request, preview.key).finally(reload)
  const { status, why, stale } = plan.items[0]!
  // That reason is worded for a line in a list, and says too little by itself.
  if (stale) throw new Error(t('rewind.changedMeanwhile'))
  if (status !== 'done') throw why
  if (asked.draft) {
    setDraft(asked.message, undefined)
    resends.set(resends.get() + 1)
  }
  announce(plan, preview.hides || preview.queued.length > 0 || asked.draft ? t(`rewind.done.${asked.kind}`) : '')
}

function announce({ items, undo, undoUntil }: Plan, aboutConversation: string) {
  const { files, why } = items[0]!
  const count = files.filter(({ status }) => status === 'done').length
  const ids = undo?.ids
  showToast({
    slot: 'rewind',
    text: joinSentences([aboutConversation, count > 0 && t('rewind.done.files', { count })]),
    detail: why ? explain(why) : undefined,
    until: undoUntil ?? undefined,
    actions: ids
      ? [{ label: t('rewind.undoFiles'), closes: true, run: () => void applyWithResults({ ...undo, ids }) }]
      : [],
  })
}
