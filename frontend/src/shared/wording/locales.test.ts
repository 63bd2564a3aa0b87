import { expect, it } from 'vitest'
import type { Sentences } from './languages'
import { resourcesOf } from './testResources'
import { fillSentence } from './sentence'

function flatten(sentences: Sentences, prefix = ''): [string, string][] {
  return Object.entries(sentences).flatMap(([key, value]): [string, string][] =>
    typeof value === 'string' ? [[prefix + key, value]] : flatten(value, `${prefix}${key}.`),
  )
}

const withoutPlural = (key: string) => key.replace(/_(one|other)$/, '')

/** Each key with its placeholders. The plural forms of a sentence give one line when they agree. */
function outline(sentences: Sentences): string[] {
  const lines = flatten(sentences).map(([key, text]) => {
    const placeholders = new Set(text.match(/\{\{.*?\}\}/g))
    return `${withoutPlural(key)} ${[...placeholders].sort().join('')}`
  })
  return [...new Set(lines)].sort()
}

const english = resourcesOf('en')
const chinese = resourcesOf('zh-CN')

it.each(['page', 'reasons'] as const)('has the same keys and placeholders in both languages: %s', (part) => {
  expect(outline(english[part]).length).toBeGreaterThan(20)
  expect(outline(chinese[part])).toEqual(outline(english[part]))
})

it('has no placeholder that cannot be filled', () => {
  const isLeftOver = ([, text]: [string, string]) => {
    const values = Object.fromEntries([...text.matchAll(/\{\{(\w+)/g)].map(([, name]) => [name, '1']))
    return fillSentence(text, values, 'en').includes('{{')
  }
  expect(flatten(english).filter(isLeftOver)).toEqual([])
})

it('gives every English plural both forms', () => {
  const keys = flatten(english.page).map(([key]) => key)
  const having = (ending: string) => keys.filter((key) => key.endsWith(ending)).map(withoutPlural)
  expect(having('_one')).toEqual(having('_other'))
})

it('leaves no Chinese sentence in English', () => {
  const hasNoChinese = ([, text]: [string, string]) =>
    !/\p{Script=Han}/u.test(text) && /[a-z]/i.test(text.replace(/\{\{.*?\}\}/g, ''))
  expect(flatten(chinese.page).filter(hasNoChinese)).toEqual([])
})

it('calls a thing by one name in Chinese', () => {
  const otherNames = /会话|幽灵记录|智能体|分叉|存档/
  expect([...flatten(chinese.page), ...flatten(chinese.reasons)].filter(([, text]) => otherNames.test(text))).toEqual(
    [],
  )
})

it('calls a schedule 定时, since 计划 is a plan', () => {
  const translated = new Map(flatten(chinese.page))
  const schedules = flatten(english.page).filter(([, text]) => /schedule/i.test(text))
  expect(schedules.filter(([key]) => translated.get(key)?.includes('计划'))).toEqual([])
})

it('has no future tense in the remarks that a preview and its result share', () => {
  const shared =
    /-repair$|-loses|^(repair|relink)-|^(restore-follows|point-goes-back|rewind-plan-mode|backup-replaces|undo-re)/
  const future = /\bwill\b|修复会|(^|[这它们置式，。）])[将会]/
  const remarks = [...flatten(english.reasons), ...flatten(chinese.reasons)].filter(([key]) => shared.test(key))
  expect(remarks.filter(([, text]) => future.test(text))).toEqual([])
})

it('has a sentence for every key that the source spells out', () => {
  const sources = import.meta.glob<string>(['/src/**/*.{ts,tsx}', '!**/*.test.ts'], {
    eager: true,
    query: '?raw',
    import: 'default',
  })
  const keyPattern = new RegExp(`(?<=')(?:${Object.keys(english.page).join('|')})\\.[\\w.-]+(?=')`, 'g')
  const used = Object.values(sources).flatMap((source) => source.match(keyPattern) ?? [])
  const known = new Set(flatten(english.page).map(([key]) => withoutPlural(key)))
  expect(used.length).toBeGreaterThan(100)
  expect(used.filter((key) => !known.has(key))).toEqual([])
})
