import { useState } from 'react'
import { NumberField } from '../controls/NumberField'
import { useRange, useSaveSettings, useSettings, type SettingOf } from './useSettings'

/** Saved on leaving or Enter, so that a scheduled job never uses a half-typed value, such as the 3 of 30. */
export function NumberSetting({ name, label, unit }: { name: SettingOf<number>; label: string; unit?: string }) {
  const range = useRange(name)
  const saved = useSettings()[name]
  const save = useSaveSettings()
  const [draft, setDraft] = useState<number | null>(null)
  const commit = (field: EventTarget) => {
    const isShown = field instanceof HTMLInputElement && field.valueAsNumber === draft
    if (isShown && draft !== saved) save({ [name]: draft })
    setDraft(null)
  }
  return (
    <span
      className="inline"
      role="presentation"
      onBlur={({ target }) => commit(target)}
      onKeyDown={({ key, target }) => key === 'Enter' && commit(target)}
    >
      <NumberField label={label} value={draft ?? saved} {...range} onChange={setDraft} />
      <span className="rule-unit">{unit}</span>
    </span>
  )
}
