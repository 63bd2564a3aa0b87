import { expect, it } from 'vitest'
import { countTags, tagsIn } from './tags'
import { keptOfTitle } from './title'

it('splits typed tags at commas, and spells known ones as the home does', () => {
  expect(tagsIn(' ｂｕｇ，待办、needs  review,, new ', ['Bug', 'Needs review'])).toEqual([
    'Bug',
    '待办',
    'Needs review',
    'new',
  ])
  expect(tagsIn('a,b', ['A,B'])).toEqual(['A,B'])
  expect(tagsIn('  ', ['a'])).toEqual([])
})

it('counts each tag, whatever its name', () => {
  const counts = countTags([{ tags: ['ui', 'constructor'] }, { tags: ['ui'] }, { tags: [] }])
  expect([...counts].flat()).toEqual(['constructor', 1, 'ui', 2])
})

it('cuts a title where DSH does, between characters', () => {
  expect(keptOfTitle('销'.repeat(27)).kept).toBe('销'.repeat(26))
  expect(keptOfTitle(`${'a'.repeat(78)}😀`).kept).toBe('a'.repeat(78))
  expect(keptOfTitle(' a \t b ')).toEqual({ whole: 'a b', kept: 'a b' })
})
