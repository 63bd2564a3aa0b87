import type { Reason } from '../backend/types'
import { createStore, useStore } from '../store'
import { english } from './english'
import type { Language } from './languages'
import { fillSentence, findSentence, type Values } from './sentence'

const loaded: Partial<Record<Language, typeof english>> = { en: english }

// Every sentence may name {{trash}}, which is the Recycle Bin or the Trash, and {{ctrl}}, the key of shortcuts.
const systemNames = { trash: '', ctrl: '' }

function say(sentence: string | undefined, key: string, values: Values, language: Language) {
  if (typeof sentence === 'string') return fillSentence(sentence, { ...systemNames, ...values }, language)
  console.error(`No sentence for ${key}`)
  return key
}

/** Gives the page's sentence for a key, or for the first of several keys that has one. */
export type Translate = (keys: string | string[], values?: Values) => string

/** The language must have its sentences. */
export const translateTo =
  (language: Language): Translate =>
  (keys, values = {}) => {
    const found = [keys].flat().map((key) => findSentence(loaded[language]!.page, key, values, language))
    return say(
      found.find((sentence) => sentence !== undefined),
      String(keys),
      values,
      language,
    )
  }

const translation = createStore({ language: 'en' as Language, t: translateTo('en') })

export const currentLanguage = () => translation.get().language

export const t: Translate = (keys, values) => translation.get().t(keys, values)

/** Renders again when the language changes. `t` then has a new identity, so it can be a dependency. */
export const useTranslation = () => useStore(translation)

let loading: Promise<void> | undefined

/** Adds the sentences that the first script leaves out. */
export const loadChinese = () =>
  (loading ??= import('./chinese').then(({ chinese }) => void (loaded['zh-CN'] = chinese)))

export const hasSentences = (language: Language) => language in loaded

/** The language must have its sentences. */
export function setLanguage(language: Language, platform: string) {
  const t = translateTo(language)
  systemNames.trash = t([`common.systemBin.${platform}`, 'common.systemBin.linux'])
  systemNames.ctrl = platform === 'darwin' ? '⌘' : 'Ctrl+'
  translation.set({ language, t })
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
  const language = currentLanguage()
  const sentence = say(loaded[language]!.reasons[reason.code], reason.code, reason.values ?? {}, language)
  return joinSentences([sentence, reason.cause && explain(reason.cause)])
}

/** Leaves out the missing ones. A Chinese full stop brings its own space. */
export const joinSentences = (sentences: (string | false | null | undefined)[]) =>
  sentences.filter(Boolean).reduce<string>((text, next) => text + (!text || text.endsWith('。') ? '' : ' ') + next, '')
