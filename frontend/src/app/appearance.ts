import type { Startup } from '../shared/backend/types'
import { preferences } from '../shared/settings/preferences'
import { hasSentences, loadChinese, setLanguage } from '../shared/wording/i18n'
import { languages, type Language } from '../shared/wording/languages'

const asLanguage = (name: string) => languages.find((language) => language === name)

/** Keeps the page's language and theme in step with the preferences and the system. */
export async function applyPreferences({ systemLanguage, platform }: Startup) {
  const systemIsDark = matchMedia('(prefers-color-scheme: dark)')
  const root = document.documentElement
  root.dataset.platform = platform
  let shown: Language | undefined

  async function apply() {
    const { language, theme } = preferences.get()
    root.dataset.theme = theme === 'dark' || (theme !== 'light' && systemIsDark.matches) ? 'dark' : 'light'
    const wanted = asLanguage(language) ?? asLanguage(systemLanguage) ?? 'en'
    if (!hasSentences(wanted)) {
      await loadChinese()
      await apply()
    } else if (wanted !== shown) {
      root.lang = shown = wanted
      setLanguage(wanted, platform)
    }
  }

  preferences.subscribe(() => void apply())
  systemIsDark.addEventListener('change', () => void apply())
  await apply()
}
