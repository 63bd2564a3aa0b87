import { t } from 'i18next'
import * as api from '../shared/backend/api'
import { copyText } from '../shared/backend/system'
import { reportFailure, showToast } from '../shared/controls/toasts'

/** Says where a file went, unless the user cancelled its dialog. */
export function announceSaved(saving: Promise<string>) {
  return saving.then((path) => {
    const actions = [{ label: t('common.copyPath'), run: () => copyText(path) }]
    if (path) showToast({ slot: 'export', text: t('viewer.saved'), detail: path, actions })
  }, reportFailure)
}

export const saveMarkdown = (id: string) => announceSaved(api.Viewer.SaveMarkdown(id))

export const copyMarkdown = (id: string) => api.Viewer.Markdown(id).then(copyText, reportFailure)
