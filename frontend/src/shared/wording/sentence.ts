// The locale files use a small part of i18next's format. That library would add a twentieth to the window's start.
import type { Language, Sentences } from './languages'

/** What a sentence's placeholders name. `count` and `context` also choose among its forms. */
export interface Values {
  count?: number
  context?: string
  [name: string]: unknown
}

/** English has a form for one, and Chinese has none. Either may have its own for zero. */
function formsOf({ count, context }: Values, language: Language): string[] {
  const plural = count === 1 && language === 'en' ? '_one' : '_other'
  const counted = count === undefined ? [''] : [...(count === 0 ? ['_zero'] : []), plural, '']
  return context ? [...counted.map((form) => `_${context}${form}`), ...counted] : counted
}

/** Gives the most exact form of the sentence under a key such as `table.tick`. */
export function findSentence(sentences: Sentences, key: string, values: Values, language: Language) {
  const path = key.split('.')
  const name = path.pop()!
  const group = path.reduce<Sentences[string] | undefined>((outer, part) => (outer as Sentences)?.[part], sentences)
  if (typeof group !== 'object') return undefined
  return formsOf(values, language)
    .map((form) => group[name + form])
    .find((sentence) => typeof sentence === 'string')
}

const formatters = {
  number: (language: Language) => new Intl.NumberFormat(language),
  percent: (language: Language) => new Intl.NumberFormat(language, { style: 'percent' }),
  list: (language: Language) => new Intl.ListFormat(language),
}
const made: Record<string, { format(value: unknown): string }> = {}

/** Fills each `{{name}}` or `{{name, format}}`. A value is never read as a placeholder. */
export const fillSentence = (sentence: string, values: Values, language: Language) =>
  sentence.replace(/\{\{(\w+)(?:, (number|percent|list))?\}\}/g, (whole, name, format?: keyof typeof formatters) => {
    if (!(name in values)) return whole
    const value = values[name] ?? ''
    return format ? (made[format + language] ??= formatters[format](language)).format(value) : String(value)
  })
