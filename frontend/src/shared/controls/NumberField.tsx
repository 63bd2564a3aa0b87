import { useId, useState } from 'react'
import { useTranslation } from '../wording/i18n'
import './controls.css'

interface Props {
  label: string
  value: number
  min?: number
  max: number
  onChange: (value: number) => void
}

/**
 * A whole number from min to max. A valid entry counts at once. An invalid one is explained, and takes back the valid
 * ones that led to it, such as the 1 of 1.5. It is dropped on leaving.
 */
export function NumberField({ label, value, min = 1, max, onChange }: Props) {
  const { t } = useTranslation()
  const [draft, setDraft] = useState<{ text: string; before: number } | null>(null)
  const complaintId = useId()
  const isValid = (text: string) => /^\d+$/.test(text) && Number(text) >= min && Number(text) <= max
  const isWrong = draft !== null && !isValid(draft.text)
  return (
    <span className="number">
      <input
        type="number"
        className="field"
        min={min}
        max={max}
        aria-label={label}
        aria-invalid={isWrong}
        aria-describedby={isWrong ? complaintId : undefined}
        value={draft?.text ?? value}
        onChange={({ target }) => {
          const before = draft?.before ?? value
          const next = isValid(target.value) ? Number(target.value) : before
          setDraft({ text: target.value, before })
          if (next !== value) onChange(next)
        }}
        onKeyDown={({ key }) => key === 'Enter' && !isWrong && setDraft(null)}
        onBlur={() => setDraft(null)}
      />
      {isWrong && (
        <span className="hint" id={complaintId} role="alert">
          {t('common.wholeNumber', { min, max })}
        </span>
      )}
    </span>
  )
}
