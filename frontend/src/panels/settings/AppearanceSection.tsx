import { useTranslation } from 'react-i18next'
import { Segments } from '../../shared/controls/Segments'
import { CardLine } from '../../shared/panel/CardLine'
import { setPreferences, usePreference } from '../../shared/settings/preferences'

// Each language has its native name, so that its speakers can find it.
const languages = [
  { value: 'en', label: 'English' },
  { value: 'zh-CN', label: '简体中文' },
]

export function AppearanceSection() {
  const { t } = useTranslation()
  const system = { value: 'system', label: t('settings.system') }
  const themes = ['light', 'dark'].map((value) => ({ value, label: t(`settings.themes.${value}`) }))
  return (
    <>
      <CardLine label={t('settings.language')}>
        <Segments
          label={t('settings.language')}
          value={usePreference('language')}
          options={[system, ...languages]}
          onChange={(language) => setPreferences({ language })}
        />
      </CardLine>
      <CardLine label={t('settings.theme')}>
        <Segments
          label={t('settings.theme')}
          value={usePreference('theme')}
          options={[system, ...themes]}
          onChange={(theme) => setPreferences({ theme })}
        />
      </CardLine>
    </>
  )
}
