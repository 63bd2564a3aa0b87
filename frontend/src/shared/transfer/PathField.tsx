import { useId, useState, type Ref } from 'react'
import { useStartup } from '../backend/startup'
import { Button } from '../controls/Button'
import { explain, useTranslation } from '../wording/i18n'
import { isWholePath, tidyPath } from './paths'

interface Props {
  ref?: Ref<HTMLInputElement>
  label: string
  value: string
  placeholder?: string
  /** Why the backend did not take the value: a reason, or what a call rejected with. */
  refusal?: unknown
  /** Opens the system's dialog, and gives "" if that is cancelled. */
  pick: () => Promise<string>
  /** A path that is not whole comes as "". */
  onChange: (path: string, wasPicked: boolean, isRefused: boolean) => void
  /** Called on Enter when the path is already accepted. */
  onSubmit?: () => void
  /** Called on Enter with a path that was just typed, where there is no plan to look at first. */
  onSubmitTyped?: (path: string) => void
}

/** A path that is picked or typed. A typed one is accepted on Enter or on blur, since a plan can be slow to make. */
export function PathField({ ref, label, value, placeholder, refusal, pick, onChange, onSubmit, onSubmitTyped }: Props) {
  const { t } = useTranslation()
  const { platform } = useStartup()
  const id = useId()
  const [draft, setDraft] = useState<string | null>(null)
  const [ownComplaint, complain] = useState('')
  function take(path: string, wasPicked: boolean) {
    const isWrong = path !== '' && !isWholePath(path, platform)
    complain(isWrong ? t('transfer.wholePath') : '')
    setDraft(isWrong ? path : null)
    onChange(isWrong ? '' : path, wasPicked, isWrong)
    return !isWrong && path
  }
  const takeDraft = () => draft !== null && take(tidyPath(draft), false)
  function onEnter() {
    if (draft === null) return onSubmit?.()
    const path = takeDraft()
    if (path) onSubmitTyped?.(path)
  }
  const choose = () =>
    pick().then(
      (path) => path && take(path, true),
      (cause: unknown) => complain(explain(cause)),
    )
  // Typing ends a complaint. If it went only on blur, the dialog's buttons would move from under a click.
  const complaint = ownComplaint || (refusal && draft === null ? explain(refusal) : '')
  function type(text: string) {
    setDraft(text)
    complain('')
  }
  return (
    <div className="plan-field">
      <label className="selectable" htmlFor={id}>
        {label}
      </label>
      <input
        ref={ref}
        id={id}
        className="field"
        spellCheck={false}
        placeholder={placeholder}
        aria-invalid={!!complaint}
        aria-describedby={complaint ? `${id}-complaint` : undefined}
        value={draft ?? value}
        onChange={(event) => type(event.target.value)}
        onKeyDown={({ key }) => key === 'Enter' && onEnter()}
        onBlur={takeDraft}
      />
      <Button onClick={() => void choose()}>{t('transfer.choose')}</Button>
      {complaint && (
        <p id={`${id}-complaint`} className="warning selectable" role="alert">
          {complaint}
        </p>
      )}
    </div>
  )
}
