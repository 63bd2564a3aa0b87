import * as api from '../shared/backend/api'
import { explain } from '../shared/wording/i18n'
import { drafts, encode, keyOf, setDraft, type Message, type Refused } from './drafts'

const checked = new WeakSet<File>()
let checking = Promise.resolve()

async function check(message: Message) {
  const files = drafts.get()[keyOf(message)]?.files ?? []
  if (files.every((file) => checked.has(file))) return
  // If DSH cannot be asked now, sending says why.
  const reasons = await Promise.all(files.map(encode))
    .then((attachments) => api.History.RefuseAttachments(message.conversationId, attachments))
    .catch(() => undefined)
  if (reasons) files.forEach((file) => checked.add(file))
  const draft = drafts.get()[keyOf(message)]
  const reasonFor = (file: File) => reasons?.[files.indexOf(file)]
  const refused = draft?.files
    .filter(reasonFor)
    .map((file): Refused => ({ name: file.name, because: 'dsh', reason: explain(reasonFor(file)) }))
  if (!draft || !refused?.length) return
  const kept = draft.files.filter((file) => !reasonFor(file))
  setDraft(message, { ...draft, files: kept, refused: [...draft.refused, ...refused] })
}

/** Takes from a draft the files that the connected DSH would refuse, and notes why. */
export const dropRefused = (message: Message) => (checking = checking.then(() => check(message)))
