import { useTranslation } from '../wording/i18n'
import { HoursSetting } from './HoursSetting'
import { SettingCheckbox } from './SettingCheckbox'

export function PreTickSetting({ name }: { name: 'deletePreTick' | 'snapshotPreTick' }) {
  const { t } = useTranslation()
  return (
    <span className="inline">
      <SettingCheckbox name={name} label={t(`settings.${name}`)} />
      <HoursSetting name={`${name}Hours`} label={t(`settings.${name}Hours`)} />
    </span>
  )
}
