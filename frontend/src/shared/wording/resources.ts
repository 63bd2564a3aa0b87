import { chinese } from './chinese'
import { english } from './english'
import type { Language } from './languages'

/** For tests. The page starts with English alone, and adds Chinese with loadChinese. */
export const resourcesOf = (language: Language) => (language === 'en' ? english : chinese)
