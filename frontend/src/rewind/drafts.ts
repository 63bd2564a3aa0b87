import * as api from '../shared/backend/api'
import { keep, recall } from '../shared/backend/kept'
import { createStore } from '../shared/store'
import { t } from '../shared/wording/i18n'

export const MAX_ATTACHMENTS = 10
export const MAX_ATTACHMENT_MB = 8

/** One human message. */
export interface Message {
  conversationId: string
  turn: number
  messageId: string
}

export interface Refused {
  name: string
  because: 'large' | 'many' | 'unreadable' | 'old' | 'dsh'
  /** What DSH has against it. */
  reason?: string
}

export interface Draft {
  text: string
  files: File[]
  /** A file that could not be attached, and why. */
  refused: Refused[]
  isOpen: boolean
}

/** What was attached to the message that is edited. */
export interface OldAttachment {
  id: string
  name: string
  isImage: boolean
}

/** Drafts outlive their editors, which leave the page when they are scrolled out of sight. */
export const drafts = createStore<Record<string, Draft | undefined>>({})

/** The key of the draft whose editor takes the focus as soon as it is drawn. */
export const summoned = createStore<string | null>(null)

export const keyOf = ({ conversationId, messageId }: Message) => `${conversationId} ${messageId}`

export function setDraft(message: Message, draft: Draft | undefined) {
  drafts.set({ ...drafts.get(), [keyOf(message)]: draft })
}

/** Adds the files that keep within the limits. They are read at once, because the disk may change under a File. */
export async function attach(message: Message, offered: File[], refused: Refused[] = []) {
  const read: File[] = []
  for (const file of offered) {
    const { name, type } = file
    if (file.size > MAX_ATTACHMENT_MB << 20) refused.push({ name, because: 'large' })
    else if (read.length === MAX_ATTACHMENTS) refused.push({ name, because: 'many' })
    else {
      await file.arrayBuffer().then(
        (bytes) => read.push(new File([bytes], name, { type })),
        () => refused.push({ name, because: 'unreadable' }),
      )
    }
  }
  const draft = drafts.get()[keyOf(message)]
  if (!draft || read.length + refused.length === 0) return
  const files = [...draft.files, ...read]
  for (const { name } of files.splice(MAX_ATTACHMENTS)) refused.push({ name, because: 'many' })
  setDraft(message, { ...draft, files, refused })
}

/** Starts a draft from the old message. Of its attachments, only images can be read back. */
export async function beginDraft(message: Message, text: string, attachments: OldAttachment[]) {
  setDraft(message, { text, files: [], refused: [], isOpen: true })
  const images: File[] = []
  const refused: Refused[] = []
  for (const { id, name: given, isImage } of attachments) {
    const name = given || t('rewind.editor.unnamed')
    const url = isImage && (await api.Viewer.AttachedImage(id).catch(() => false as const))
    if (url) images.push(decode({ name, data: base64Of(url) }))
    else refused.push({ name, because: 'old' })
  }
  await attach(message, images, refused)
}

const base64Of = (dataUrl: string) => dataUrl.split(';base64,')[1] ?? ''

/** Gives a file as the backend takes it. */
export function encode(file: File): Promise<{ name: string; data: string }> {
  return new Promise((resolve, reject) => {
    const reader = new FileReader()
    reader.onload = () => resolve({ name: file.name, data: base64Of(String(reader.result)) })
    reader.onerror = () => reject(reader.error)
    reader.readAsDataURL(file)
  })
}

type Encoded = { name: string; data: string; type?: string }

const decode = ({ name, data, type }: Encoded) =>
  new File([Uint8Array.from(atob(data), (byte) => byte.charCodeAt(0))], name, { type })

/** Takes over the last window's drafts, and keeps them for the next. Files are kept apart, since they seldom change. */
export function resumeDrafts() {
  const filesKey = (key: string) => `attached ${key}`
  const texts = Object.entries(recall<Record<string, Omit<Draft, 'files'>>>('drafts') ?? {})
  const withFiles = texts.map(([key, draft]) => [
    key,
    { ...draft, files: recall<Encoded[]>(filesKey(key))?.map(decode) ?? [] },
  ])
  drafts.set(Object.fromEntries(withFiles))

  let before = drafts.get()
  async function keepFiles(key: string, files?: File[]) {
    const encoded =
      files && (await Promise.all(files.map(async (file) => ({ ...(await encode(file)), type: file.type }))))
    if (drafts.get()[key]?.files === files) keep(filesKey(key), encoded)
  }
  drafts.subscribe(() => {
    const now = Object.entries(drafts.get())
    keep('drafts', Object.fromEntries(now.map(([key, draft]) => [key, draft && { ...draft, files: undefined }])))
    for (const [key, draft] of now) if (draft?.files !== before[key]?.files) void keepFiles(key, draft?.files)
    before = drafts.get()
  })
}
