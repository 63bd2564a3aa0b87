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
  expect(spansOf([word], text).map((span) => text.slice(...span))).toEqual(found)
})
