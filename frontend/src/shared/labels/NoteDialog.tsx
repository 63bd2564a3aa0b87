import { useState } from 'react'
import { useTranslation } from 'react-i18next'
import { keep, recall } from '../backend/kept'
import { nameOf } from '../conversations/rows'
import { noteDraftKey, type NoteDraft } from './draft'
import { LabelForm } from './LabelForm'
import { closeLabels } from './open'
import { useSaveLabels } from './useSaveLabels'

const keepDraft = (draft?: NoteDraft) => keep(noteDraftKey(), draft)

function close() {
  keepDraft()
  closeLabels()
}

function putCaretAtEnd(field: HTMLTextAreaElement | null) {
  field?.setSelectionRange(field.value.length, field.value.length)
}

export function NoteDialog({ id, title, note }: { id: string; title?: string; note?: string }) {
  const { t } = useTranslation()
  const saved = note ?? ''
  const [text, setText] = useState(() => {
    const draft = recall<NoteDraft>(noteDraftKey())
    return draft?.id === id ? draft.text : saved
  })
  const { save, failure } = useSaveLabels([id], close)
  const finish = () => (text === saved ? close() : save({ note: text }))
  return (
    <LabelForm
      title={t('labels.note.title')}
      description={nameOf({ id, title }, t)}
      hasDraft={text !== saved}
      failure={failure}
      onSave={finish}
      onClose={close}
    >
      <textarea
        ref={putCaretAtEnd}
        className="field"
        aria-label={t('labels.note.title')}
        dir="auto"
        rows={9}
        value={text}
        onChange={({ target: { value } }) => {
          setText(value)
          keepDraft(value === saved ? undefined : { id, text: value })
        }}
        onKeyDown={(event) => event.key === 'Enter' && (event.ctrlKey || event.metaKey) && finish()}
      />
      <p className="muted">{t('labels.note.means')}</p>
    </LabelForm>
  )
}
