import { useState } from 'react'
import { keep, recall } from '../backend/kept'
import { isKind } from '../backend/reasonKinds'
import { nameOf } from '../conversations/rows'
import { reasonOf, useTranslation } from '../wording/i18n'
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
  const [{ text, was }, setDraft] = useState(() => {
    const kept = recall<NoteDraft>(noteDraftKey())
    return kept?.id === id ? kept : { id, text: note ?? '', was: note ?? '' }
  })
  function edit(draft: NoteDraft) {
    setDraft(draft)
    keepDraft(draft.text === draft.was ? undefined : draft)
  }
  /** A note that was written elsewhere joins the typed one, so that the user chooses what stays. */
  function takeInOther(cause: unknown) {
    const why = reasonOf(cause)
    const other = isKind(why, 'noteChanged') && why?.values?.note
    if (other) edit({ id, text: text.includes(other) ? text : `${text}\n\n${other}`.trim(), was: other })
  }
  const { save, failure } = useSaveLabels([id], close, takeInOther)
  const finish = () => (text === was ? close() : save({ note: text, was }))
  return (
    <LabelForm
      title={t('labels.note.title')}
      description={nameOf({ id, title }, t)}
      hasDraft={text !== was}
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
        onChange={({ target }) => edit({ id, text: target.value, was })}
        onKeyDown={(event) => event.key === 'Enter' && (event.ctrlKey || event.metaKey) && finish()}
      />
      <p className="muted">{t('labels.note.means')}</p>
    </LabelForm>
  )
}
