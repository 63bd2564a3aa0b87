import i18next from 'i18next'
import type { Reason } from '../backend/types'
import { createStore, useStore } from '../store'
import { english } from './english'
import type { Language } from './languages'

// Every sentence may name {{trash}}, which is the Recycle Bin or the Trash, and {{ctrl}}, the key of shortcuts.
const defaultVariables = { trash: '', ctrl: '' }

void i18next.init({
  lng: 'en',
  fallbackLng: 'en',
  defaultNS: 'page',
  initAsync: false,
  resources: { en: english },
  // React escapes what it draws.
  interpolation: { escapeValue: false, defaultVariables },
  saveMissing: true,
  missingKeyHandler: (_languages, namespace, key) => console.error(`No sentence for ${namespace}:${key}`),
})

const translation = createStore({ t: i18next.getFixedT('en') })

/** Renders again when the language changes. `t` then has a new identity, so it can be a dependency. */
export const useTranslation = () => useStore(translation)

let loading: Promise<void> | undefined

/** Adds the sentences that the first script leaves out. */
export const loadChinese = () =>
  (loading ??= import('./chinese').then(({ chinese }) => {
    // addResourceBundle would copy every sentence.
    i18next.store.data['zh-CN'] = chinese
  }))

export const hasSentences = (language: Language) => language in i18next.store.data

/** The language must have its sentences. */
export function setLanguage(language: Language, platform: string) {
  defaultVariables.trash = i18next.t([`common.systemBin.${platform}`, 'common.systemBin.linux'], { lng: language })
  defaultVariables.ctrl = platform === 'darwin' ? '⌘' : 'Ctrl+'
  void i18next.changeLanguage(language)
  translation.set({ t: i18next.getFixedT(language) })
}

function isReason(value: unknown): value is Reason {
  return typeof value === 'object' && value !== null && 'code' in value && typeof value.code === 'string'
}

/** Wails turns whatever a call fails with into an Error's text, so a reason travels as JSON. */
function reasonIn(error: Error): unknown {
  try {
    const parsed: unknown = JSON.parse(error.message)
    return isReason(parsed) ? parsed : error.message
  } catch {
    return error.message
  }
}

/** Gives the backend's reason, if that is what a call rejected with. */
export function reasonOf(cause: unknown): Reason | undefined {
  const reason = cause instanceof Error ? reasonIn(cause) : cause
  return isReason(reason) ? reason : undefined
}

/** Gives the sentences for a backend reason and its causes, or for whatever a call rejected with. */
export function explain(cause: unknown): string {
  const reason = cause instanceof Error ? reasonIn(cause) : cause
  if (!isReason(reason)) return String(reason)
  const sentence = i18next.t(reason.code, {
    ns: 'reasons',
    keySeparator: false,
    nsSeparator: false,
    replace: reason.values ?? {},
  })
  return joinSentences([sentence, reason.cause && explain(reason.cause)])
}

/** Leaves out the missing ones. A Chinese full stop brings its own space. */
export const joinSentences = (sentences: (string | false | null | undefined)[]) =>
  sentences.filter(Boolean).reduce<string>((text, next) => text + (!text || text.endsWith('。') ? '' : ' ') + next, '')
