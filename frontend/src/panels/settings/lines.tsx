import type { ReactNode } from 'react'
import { useTranslation } from 'react-i18next'
import { NumberField } from '../../shared/controls/NumberField'
import { CardLine } from '../../shared/panel/CardLine'
import { SettingCheckbox } from '../../shared/settings/SettingCheckbox'
import { useRange, useSaveSettings, useSettings, type SettingOf } from '../../shared/settings/useSettings'

// A line's label is settings.<name>, and its remark settings.remarks.<name>.

export function SwitchLine({ name, children }: { name: SettingOf<boolean>; children?: ReactNode }) {
  const { t } = useTranslation()
  return (
    <CardLine
      label={<SettingCheckbox name={name} label={t(`settings.${name}`)} />}
      remark={t(`settings.remarks.${name}`)}
    >
      {children}
    </CardLine>
  )
}

export function NumberLine({ name }: { name: SettingOf<number> }) {
  const range = useRange(name)
  const { t } = useTranslation()
  const save = useSaveSettings()
  const label = t(`settings.${name}`)
  return (
    <CardLine label={label} remark={t(`settings.remarks.${name}`)}>
      <NumberField label={label} value={useSettings()[name]} {...range} onChange={(value) => save({ [name]: value })} />
    </CardLine>
  )
}
