import type { Startup } from '../shared/backend/types'
import { preferences } from '../shared/settings/preferences'
import { setLanguage } from '../shared/wording/i18n'
import { languages, type Language } from '../shared/wording/resources'

const asLanguage = (name: string) => languages.find((language) => language === name)

/** Keeps the page's language and theme in step with the preferences and the system. */
export function applyPreferences({ systemLanguage, platform }: Startup) {
  const systemIsDark = matchMedia('(prefers-color-scheme: dark)')
  const root = document.documentElement
  root.dataset.platform = platform
  let shown: Language | undefined

  function apply() {
    const { language, theme } = preferences.get()
    root.dataset.theme = theme === 'dark' || (theme !== 'light' && systemIsDark.matches) ? 'dark' : 'light'
    const wanted = asLanguage(language) ?? asLanguage(systemLanguage) ?? 'en'
    if (wanted !== shown) {
      root.lang = shown = wanted
      setLanguage(wanted, platform)
    }
  }

  apply()
  preferences.subscribe(apply)
  systemIsDark.addEventListener('change', apply)
}
