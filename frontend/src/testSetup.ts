import { loadChinese } from './shared/wording/i18n'

await loadChinese()
