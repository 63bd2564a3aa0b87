import { expect, it } from 'vitest'
import { fillSentence, findSentence } from './sentence'

const sentences = {
  files: {
    kept_zero: 'zero',
    kept_one: 'one',
    kept_other: 'other',
    kept_stopped_other: 'stopped',
    gone_other: 'other',
    plain: 'plain',
  },
}

it.each([
  ['files.kept', { count: 0 }, 'en', 'zero'],
  ['files.kept', { count: 1 }, 'en', 'one'],
  ['files.kept', { count: 2 }, 'en', 'other'],
  ['files.kept', { count: 0 }, 'zh-CN', 'zero'],
  ['files.kept', { count: 1 }, 'zh-CN', 'other'],
  ['files.gone', { count: 0 }, 'en', 'other'],
  ['files.plain', { count: 1 }, 'en', 'plain'],
  ['files.kept', { count: 2, context: 'stopped' }, 'en', 'stopped'],
  ['files.kept', { count: 2, context: 'running' }, 'en', 'other'],
  ['files.kept', {}, 'en', undefined],
  ['files.plain.length', {}, 'en', undefined],
])('finds the form of %s for %j in %s', (key, values, language, form) => {
  expect(findSentence(sentences, key, values, language)).toBe(form)
})

it('formats numbers, shares and lists for the language', () => {
  const sentence = '{{n}} | {{n, number}} | {{share, percent}} | {{names, list}}'
  const values = { n: 12345, share: 0.256, names: ['a', 'b', 'c'] }
  expect(fillSentence(sentence, values, 'en')).toBe('12345 | 12,345 | 26% | a, b, and c')
  expect(fillSentence(sentence, values, 'zh-CN')).toBe('12345 | 12,345 | 26% | a、b和c')
})

it('leaves out an empty value, and leaves in a placeholder that was given none', () => {
  expect(fillSentence('{{a}}|{{b}}|{{c}}|{{d}}', { a: null, b: undefined, c: 0 }, 'en')).toBe('||0|{{d}}')
})
