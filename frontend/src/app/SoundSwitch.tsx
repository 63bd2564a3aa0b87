import { Bell, BellOff } from 'lucide-react'
import { IconButton } from '../shared/controls/Button'
import { useSaveSettings, useSettings } from '../shared/settings/useSettings'
import { useTranslation } from '../shared/wording/i18n'

export function SoundSwitch() {
  const { t } = useTranslation()
  const isOn = useSettings().alertSound
  const save = useSaveSettings()
  return (
    <IconButton
      icon={isOn ? Bell : BellOff}
      label={t(isOn ? 'frame.mute' : 'frame.unmute')}
      onClick={() => save({ alertSound: !isOn })}
    />
  )
}
