import { useState } from 'react'
import { applyWithUndo } from '../changes/changes'
import { useTranslation } from '../wording/i18n'
import { LabelForm } from './LabelForm'
import { closeLabels } from './open'
import { keptOfTitle, MAX_TITLE_BYTES } from './title'

export function RenameDialog({ id, title, queued }: { id: string; title?: string; queued?: string }) {
  const { t } = useTranslation()
  const [typed, setTyped] = useState(title ?? '')
  const { whole, kept } = keptOfTitle(typed)
  function save() {
    if (!whole) return
    closeLabels()
    // Its present title takes a queued rename back.
    if (whole !== title || queued) void applyWithUndo({ action: 'rename', ids: [id], title: whole })
  }
  return (
    <LabelForm
      title={t('changes.title.rename')}
      description={t('labels.rename.means')}
      disabledBecause={!whole && t('labels.rename.empty')}
      onSave={save}
      onClose={closeLabels}
    >
      <input
        className="field"
        aria-label={t('labels.rename.field')}
        dir="auto"
        spellCheck={false}
        value={typed}
        onChange={(event) => setTyped(event.target.value)}
        onKeyDown={(event) => {
          if (event.key !== 'Enter') return
          event.preventDefault()
          save()
        }}
      />
      <p className="warning" role="status">
        {kept !== whole && t('labels.rename.cut', { limit: MAX_TITLE_BYTES, title: kept })}
      </p>
    </LabelForm>
  )
}
