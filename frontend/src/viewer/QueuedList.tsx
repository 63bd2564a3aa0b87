import { useId } from 'react'
import type { transcript } from '../../wailsjs/go/models'
import { useTranslation } from '../shared/wording/i18n'
import './queued.css'

/** Messages that wait in DSH, under a sentence that says what becomes of them. */
export function QueuedList({ queued, caption }: { queued: transcript.Queued[]; caption: string }) {
  const { t } = useTranslation()
  const captionId = useId()
  if (queued.length === 0) return null
  return (
    <div className="stack queued-input">
      <p id={captionId} className="muted">
        {caption}
      </p>
      <div role="region" aria-labelledby={captionId} tabIndex={0}>
        {queued.map(({ id, text, automated }) => (
          <div key={id} className="plain-text selectable" dir="auto">
            {automated && <span className="muted">{t('viewer.queuedAutomated')} </span>}
            {text || <span className="muted">{t('viewer.queuedAttachment')}</span>}
          </div>
        ))}
      </div>
    </div>
  )
}
