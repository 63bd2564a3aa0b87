import type { ReactNode } from 'react'
import { NumberField } from '../../shared/controls/NumberField'
import { Segments } from '../../shared/controls/Segments'
import { CardLine } from '../../shared/panel/CardLine'
import { HoursSetting } from '../../shared/settings/HoursSetting'
import { setPreferences, usePreference } from '../../shared/settings/preferences'
import { SettingCheckbox } from '../../shared/settings/SettingCheckbox'
import { useRange, useSaveSettings, useSettings, type SettingOf } from '../../shared/settings/useSettings'
import { useTranslation } from '../../shared/wording/i18n'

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

export function PreTickLine({ name }: { name: 'deletePreTick' | 'snapshotPreTick' }) {
  const { t } = useTranslation()
  return (
    <SwitchLine name={name}>
      <HoursSetting name={`${name}Hours`} label={t(`settings.${name}Hours`)} />
    </SwitchLine>
  )
}

export function DeleteToLine() {
  const { t } = useTranslation()
  const save = useSaveSettings()
  return (
    <CardLine label={t('settings.deleteTo')} remark={t('settings.remarks.deleteTo')}>
      <Segments
        label={t('settings.deleteTo')}
        value={useSettings().deleteTo}
        options={['recycle', 'bin'].map((value) => ({ value, label: t(`changes.to.${value}`) }))}
        onChange={(deleteTo) => save({ deleteTo })}
      />
    </CardLine>
  )
}

type Option = { value: string; label: string }

/** A choice that is kept for the user, not in the home. It follows the system unless one of the options is picked. */
export function PreferenceLine({ name, options }: { name: 'language' | 'theme'; options: Option[] }) {
  const { t } = useTranslation()
  return (
    <CardLine label={t(`settings.${name}`)}>
      <Segments
        label={t(`settings.${name}`)}
        value={usePreference(name)}
        options={[{ value: 'system', label: t('settings.system') }, ...options]}
        onChange={(value) => setPreferences({ [name]: value })}
      />
    </CardLine>
  )
}

const alertSwitches = [
  ['approval', 'alertApproval'],
  ['question', 'alertQuestion'],
  ['plan-review', 'alertPlanReview'],
  ['finished', 'alertFinished'],
  ['error', 'alertError'],
] as const

export function AlertKindsLine() {
  const { t } = useTranslation()
  const boxes = (
    <div className="choices" role="group" aria-label={t('alerts.which')}>
      {alertSwitches.map(([kind, name]) => (
        <SettingCheckbox key={name} name={name} label={t(`alerts.kinds.${kind}`)} />
      ))}
    </div>
  )
  return <CardLine label={boxes} remark={t('alerts.whichMeans')} />
}
