import { useId, useState } from 'react'
import { useTranslation } from 'react-i18next'
import { Button } from '../controls/Button'
import { reportFailure } from '../controls/toasts'

interface Props {
  label: string
  value: string
  placeholder?: string
  /** Opens the system's dialog, and gives "" if that is cancelled. */
  pick: () => Promise<string>
  /** A path that is refused comes as "". */
  onChange: (path: string, wasPicked: boolean, isRefused: boolean) => void
  /** Called on Enter when the path is already accepted. */
  onSubmit?: () => void
}

/** Explorer's "Copy as path" adds quotes. */
const tidy = (typed: string) => typed.trim().replace(/^"(.*)"$/, '$1')

/** A relative path would start from wherever Keeper was launched. */
const isWhole = (path: string) => /^([a-z]:)?[\\/]/i.test(path)

/** A path that is picked or typed. A typed one is accepted on Enter or on blur, since a plan can be slow to make. */
export function PathField({ label, value, placeholder, pick, onChange, onSubmit }: Props) {
  const { t } = useTranslation()
  const id = useId()
  const [draft, setDraft] = useState<string | null>(null)
  const [isRefused, setRefused] = useState(false)
  function take(path: string, wasPicked: boolean) {
    const isWrong = path !== '' && !isWhole(path)
    setRefused(isWrong)
    setDraft(isWrong ? path : null)
    onChange(isWrong ? '' : path, wasPicked, isWrong)
  }
  const takeDraft = () => draft !== null && take(tidy(draft), false)
  return (
    <div className="plan-field">
      <label className="selectable" htmlFor={id}>
        {label}
      </label>
      <input
        id={id}
        className="field"
        spellCheck={false}
        placeholder={placeholder}
        aria-invalid={isRefused}
        value={draft ?? value}
        onChange={(event) => setDraft(event.target.value)}
        onKeyDown={({ key }) => key === 'Enter' && (draft === null ? onSubmit?.() : takeDraft())}
        onBlur={takeDraft}
      />
      <Button onClick={() => void pick().then((path) => path && take(path, true), reportFailure)}>
        {t('transfer.choose')}
      </Button>
      {isRefused && (
        <p className="warning" role="alert">
          {t('transfer.wholePath')}
        </p>
      )}
    </div>
  )
}
