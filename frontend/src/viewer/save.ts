import * as api from '../shared/backend/api'
import { copyText } from '../shared/backend/system'
import { removeToast, reportFailure, showToast, toasts, type Toast } from '../shared/controls/toasts'
import { t } from '../shared/wording/i18n'

function announce(path: string, text: string, actions: Toast['actions'] = []) {
  const copyPath = { label: t('common.copyPath'), run: () => copyText(path) }
  if (path) showToast({ slot: 'export', text, detail: path, actions: [...actions, copyPath] })
}

/** Says where a file went, unless the user cancelled its dialog. */
export const announceSaved = (saving: Promise<string>) =>
  saving.then((path) => announce(path, t('viewer.saved')), reportFailure)

/** The unmasked form is offered only once the user has been told that there are secrets, and for that one time. */
function offerUnmasked(masked: number, label: string, run: () => Promise<void>) {
  return masked > 0 ? [{ label, run: () => void run(), closes: true }] : []
}

export function saveMarkdown(id: string, unmasked = false): Promise<void> {
  return api.Viewer.SaveMarkdown(id, unmasked).then(({ path, masked }) => {
    const text = t(unmasked ? 'share.savedUnmasked' : masked ? 'share.savedMasked' : 'viewer.saved', { count: masked })
    const offer = offerUnmasked(masked, t('share.saveUnmasked'), () => saveMarkdown(id, true))
    announce(path, text, offer)
  }, reportFailure)
}

/** The offer of an unmasked copy names no conversation, so it goes when its own leaves the screen. */
export function endCopyOffer() {
  const offer = toasts.get().find(({ slot, actions }) => slot === 'copied' && actions?.length)
  if (offer) removeToast(offer)
}

export async function copyMarkdown(id: string, unmasked = false): Promise<void> {
  try {
    const { text, masked } = await api.Viewer.Markdown(id, unmasked)
    await api.Desktop.CopyText(text)
    showToast({
      slot: 'copied',
      text: t(unmasked ? 'share.copiedUnmasked' : masked ? 'share.copiedMasked' : 'common.copied', { count: masked }),
      actions: offerUnmasked(masked, t('share.copyUnmasked'), () => copyMarkdown(id, true)),
    })
  } catch (cause) {
    reportFailure(cause)
  }
}
