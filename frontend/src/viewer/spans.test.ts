import { expect, it } from 'vitest'
import { spansOf } from './spans'

it.each([
  ['使用管理员', '请使用**管理员权限**运行', ['使用**管理员']],
  ['文档中的b', '[文档](https://example.org/)中的`b`', ['文档](https://example.org/)中的`b']],
  ['__init__.py', 'Open init.py now', ['init.py']],
  ['userid', 'user_id and UserID', ['UserID']],
  ['ab', 'a b', []],
  ['**', 'bold', []],
])('finds %s in %s', (word, text, found) => {
  expect(spansOf({ words: [word], isLoose: true }, text).map((span) => text.slice(...span))).toEqual(found)
})

it.each([
  ['abc1', 'ＡＢＣ１ ABC1', ['ＡＢＣ１', 'ABC1']],
  ['ｘ（', 'X（ x(', ['X（']],
  ['strasse', 'Straße', ['Straße']],
  ['größe', 'GRÖSSE gro\u0308ße', ['GRÖSSE', 'gro\u0308ße']],
  ['a.b 🌱', 'a.b 🌱 axb 🌱', ['a.b 🌱']],
  ['userid', 'user_id', []],
])('marks what the backend counts for the phrase %s', (word, text, found) => {
  expect(spansOf({ words: [word], isLoose: false }, text).map((span) => text.slice(...span))).toEqual(found)
})
