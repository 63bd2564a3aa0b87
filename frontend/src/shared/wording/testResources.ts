// For tests, which get both languages by importing this. The page starts with English alone.
import { chinese } from './chinese'
import { english } from './english'
import { loadChinese } from './i18n'
import type { Language } from './languages'

await loadChinese()

export const resourcesOf = (language: Language) => (language === 'en' ? english : chinese)
