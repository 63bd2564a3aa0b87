import { Paperclip, X } from 'lucide-react'
import { useEffect, useRef, useState, type DragEvent, type KeyboardEvent } from 'react'
import { useOverview } from '../shared/backend/queries'
import { Button, IconButton } from '../shared/controls/Button'
import { Callout } from '../shared/controls/Callout'
import { formatBytes } from '../shared/wording/format'
import { useTranslation } from '../shared/wording/i18n'
import { ConnectButton } from './ConnectButton'
import {
  attach,
  drafts,
  keyOf,
  MAX_ATTACHMENT_MB,
  MAX_ATTACHMENTS,
  setDraft,
  summoned,
  type Draft,
  type Message,
} from './drafts'
import { dropRefused } from './refusals'
import { question } from './rewind'

interface Props {
  message: Message
  draft: Draft
  original: string
  takesFocus: boolean
  onClose: () => void
}

const limits = { most: MAX_ATTACHMENTS, megabytes: MAX_ATTACHMENT_MB }

const carriesFiles = ({ dataTransfer }: DragEvent | globalThis.DragEvent) => !!dataTransfer?.types.includes('Files')

/** A file dropped beside the editor would replace the whole page, and the draft with it. */
function useNoStrayDrops() {
  useEffect(() => {
    const listening = new AbortController()
    for (const name of ['dragover', 'drop'] as const)
      window.addEventListener(name, (event) => carriesFiles(event) && event.preventDefault(), {
        signal: listening.signal,
      })
    return () => listening.abort()
  }, [])
}

export function Editor({ message, draft, original, takesFocus, onClose }: Props) {
  const { t } = useTranslation()
  const isConnected = useOverview().host.state === 'bridged'
  const [isDraggedOver, setDraggedOver] = useState(false)
  const picker = useRef<HTMLInputElement>(null)
  const field = useRef<HTMLTextAreaElement>(null)
  useNoStrayDrops()
  useEffect(() => {
    if (!takesFocus || !field.current) return
    field.current.focus()
    field.current.closest('.resend-editor')?.scrollIntoView({ block: 'nearest' })
    field.current.setSelectionRange(field.current.value.length, field.current.value.length)
    summoned.set(null)
  }, [takesFocus])

  const { conversationId, messageId, turn } = message
  useEffect(() => {
    if (isConnected) void dropRefused({ conversationId, messageId, turn })
  }, [isConnected, draft.files, conversationId, messageId, turn])

  const isEmpty = !draft.text.trim() && draft.files.length === 0
  const unsendable = isConnected ? isEmpty && t('rewind.editor.empty') : t('rewind.editor.notConnected')
  async function send() {
    await dropRefused(message)
    // The user must first see that a file was refused meanwhile.
    const now = drafts.get()[keyOf(message)]
    if (now?.isOpen && now.files === draft.files) question.set({ kind: 'resend', message, draft: now })
  }

  function onKeyDown(event: KeyboardEvent) {
    // The reader's own keys, such as Escape and Home, are not meant while typing.
    event.stopPropagation()
    if (event.key === 'Escape') onClose()
    if (event.key === 'Enter' && (event.ctrlKey || event.metaKey) && !unsendable) void send()
  }

  return (
    <div
      className="stack resend-editor"
      role="group"
      aria-label={t('rewind.edit')}
      data-dragged-over={isDraggedOver}
      onKeyDown={onKeyDown}
      onDragOver={(event) => setDraggedOver(carriesFiles(event))}
      onDragLeave={() => setDraggedOver(false)}
      onDrop={(event) => {
        setDraggedOver(false)
        void attach(message, [...event.dataTransfer.files])
      }}
    >
      <textarea
        ref={field}
        aria-label={t('rewind.editor.text')}
        rows={Math.min(Math.max(draft.text.split('\n').length + 1, Math.ceil(draft.text.length / 80), 3), 14)}
        value={draft.text}
        onChange={(event) => setDraft(message, { ...draft, text: event.target.value })}
        onPaste={({ clipboardData }) => void attach(message, [...clipboardData.files])}
      />
      {draft.files.length > 0 && (
        <ul aria-label={t('rewind.editor.attachments')}>
          {draft.files.map((file, place) => (
            <li key={place}>
              <bdi className="clipped">{file.name}</bdi>
              <span className="muted">{formatBytes(file.size)}</span>
              <IconButton
                icon={X}
                label={t('rewind.editor.remove', { name: file.name })}
                onClick={() => setDraft(message, { ...draft, files: draft.files.filter((other) => other !== file) })}
              />
            </li>
          ))}
        </ul>
      )}
      {draft.refused.length > 0 && (
        <div role="alert" className="warning selectable">
          {draft.refused.map(({ name, because, reason }, place) => (
            <p key={place}>{t(`rewind.editor.refused.${because}`, { name, reason, ...limits })}</p>
          ))}
        </div>
      )}
      {!isConnected && (
        <Callout isWarning action={<ConnectButton />}>
          {t('rewind.editor.notConnected')}
        </Callout>
      )}
      <div className="resend-buttons">
        <input
          ref={picker}
          type="file"
          multiple
          hidden
          onChange={({ target }) => void attach(message, [...(target.files ?? [])]).then(() => (target.value = ''))}
        />
        <IconButton icon={Paperclip} label={t('rewind.editor.attach')} onClick={() => picker.current?.click()} />
        <span className="muted">{t('rewind.editor.limits', limits)}</span>
        {draft.text !== original && (
          <Button kind="link" onClick={() => setDraft(message, { ...draft, text: original })}>
            {t('rewind.editor.reset')}
          </Button>
        )}
        <Button onClick={onClose}>{t('common.close')}</Button>
        <Button kind="primary" disabledBecause={unsendable} onClick={() => void send()}>
          {t('rewind.editor.send')}
        </Button>
      </div>
    </div>
  )
}
