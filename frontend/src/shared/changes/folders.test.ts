import { expect, it } from 'vitest'
import { treeRows } from './folders'

const many = (folder: string) => Array.from({ length: 1000 }, (_, place) => `${folder}${place}`)
const outline = (paths: string[], ...toggled: string[]) =>
  treeRows(paths, (path) => path, new Set(toggled)).map(
    ({ depth, name, files }) => `${' '.repeat(depth)}${name}${files?.length ?? ''}`,
  )

it('leaves a short list as it is', () => {
  expect(outline(['a/b', 'a/c'])).toEqual(['a/b', 'a/c'])
})

it('gives a long list a line for each folder, and opens one on request', () => {
  const paths = ['README', 'docs/only.md', ...many('gen/deep/'), ...many('src/a/'), 'src/main']
  expect(outline(paths)).toEqual(['docs/only.md', 'gen/deep/1000', 'src/1001', 'README'])
  expect(outline(paths, 'src/').slice(2)).toEqual(['src/1001', ' a/1000', ' main', 'README'])
})

it('opens the folder that holds everything, with either slash', () => {
  expect(outline([...many('C:\\p\\a\\'), ...many('C:\\p\\ab\\')])).toEqual(['C:\\p\\2000', ' a\\1000', ' ab\\1000'])
})
