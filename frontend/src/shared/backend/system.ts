import { newTry, showToast } from '../controls/toasts'
import { t } from '../wording/i18n'
import * as api from './api'

export function copyText(text: string) {
  api.Desktop.CopyText(text).then(() => showToast({ slot: 'copied', text: t('common.copied') }), newTry('copy'))
}

export function reveal(path: string) {
  api.Desktop.Reveal(path).catch(newTry('reveal'))
}

export function openLink(link: string) {
  api.Desktop.OpenLink(link).catch(newTry('link'))
}

/** Says where an exported file went. */
export function announceExport(text: string, path: string) {
  const actions = [
    { label: t('common.copyPath'), run: () => copyText(path) },
    { label: t('common.openLocation'), run: () => reveal(path) },
  ]
  showToast({ slot: 'export', text, detail: path, actions })
}
