import { Bell, BellOff } from 'lucide-react'
import { useTranslation } from 'react-i18next'
import { IconButton } from '../shared/controls/Button'
import { useSaveSettings, useSettings } from '../shared/settings/useSettings'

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
