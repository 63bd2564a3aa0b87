import { Copy, EyeOff, Pencil, Redo2, Undo2 } from 'lucide-react'
import { useRef, useState } from 'react'
import { copyText } from '../shared/backend/system'
import { Button, IconButton } from '../shared/controls/Button'
import { useStore } from '../shared/store'
import { useTranslation } from '../shared/wording/i18n'
import { beginDraft, drafts, keyOf, setDraft, summoned, type Message, type OldAttachment } from './drafts'
import { Editor } from './Editor'
import { question } from './rewind'
import './rewind.css'

interface Props extends Message {
  text: string
  attachments?: OldAttachment[] | null
  /** True for a message that is rewound or withdrawn already. Its files may still go back. */
  undone?: boolean
}

/** What can be done with one human message. */
export function MessageActions({ text, attachments, undone, ...message }: Props) {
  const { t } = useTranslation()
  const draft = useStore(drafts)[keyOf(message)]
  const pencil = useRef<HTMLButtonElement>(null)
  // An editor that is only scrolled back into sight must not take the focus.
  const [wasOpenedHere, setOpenedHere] = useState(false)
  const takesFocus = useStore(summoned) === keyOf(message) || wasOpenedHere
  const toggleEditor = () => {
    setOpenedHere(true)
    if (draft) setDraft(message, { ...draft, isOpen: !draft.isOpen })
    else void beginDraft(message, text, attachments ?? [])
    if (draft?.isOpen) pencil.current?.focus()
  }
  return (
    <div className="stack message-actions">
      <div role="group" aria-label={t('rewind.actions')}>
        <IconButton icon={Copy} label={t('rewind.copy')} onClick={() => copyText(text)} />
        <IconButton icon={Undo2} label={t('rewind.undo')} onClick={() => question.set({ kind: 'undo', message })} />
        <IconButton
          ref={pencil}
          icon={Pencil}
          label={t('rewind.edit')}
          aria-expanded={!!draft?.isOpen}
          onClick={toggleEditor}
        />
        {undone ? (
          <Button kind="link" icon={Redo2} onClick={() => question.set({ kind: 'redo', message })}>
            {t('rewind.redo')}
          </Button>
        ) : (
          <IconButton
            icon={EyeOff}
            label={t('rewind.withdraw')}
            onClick={() => question.set({ kind: 'withdraw', message })}
          />
        )}
      </div>
      {draft?.isOpen && (
        <Editor message={message} draft={draft} original={text} takesFocus={takesFocus} onClose={toggleEditor} />
      )}
    </div>
  )
}
