import { t } from 'i18next'
import { reportFailure, showToast } from '../controls/toasts'
import * as api from './api'

export function copyText(text: string) {
  api.Desktop.CopyText(text).then(() => showToast({ slot: 'copied', text: t('common.copied') }), reportFailure)
}

export function reveal(path: string) {
  api.Desktop.Reveal(path).catch(reportFailure)
}

export function openLink(link: string) {
  api.Desktop.OpenLink(link).catch(reportFailure)
}

/** Says where an exported file went. */
export function announceExport(text: string, path: string) {
  const actions = [
    { label: t('common.copyPath'), run: () => copyText(path) },
    { label: t('common.openLocation'), run: () => reveal(path) },
  ]
  showToast({ slot: 'export', text, detail: path, actions })
}
