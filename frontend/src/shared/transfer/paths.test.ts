import { expect, it } from 'vitest'
import { isWholePath, tidyPath } from './paths'

const path = String.raw`C:\Users\李\Li's chats.zip`

it.each([path, `"${path}"`, `  " ${path} "\r\n`, `'${path}'`, `“${path}”`, `\u202a${path}`, `\u3000${path}\u00a0`])(
  'reads the path in %j',
  (pasted) => expect(tidyPath(pasted)).toBe(path),
)

it("leaves a name's own quotes", () => expect(tidyPath(`/home/li/"a" 'b'`)).toBe(`/home/li/"a" 'b'`))

it('takes only what is whole on this system', () => {
  const typed = [path, 'd:/a', String.raw`\\nas\share`, '/home/li', String.raw`\a`, 'D:', 'D:a', 'a.zip', '~/a']
  const wholeOn = (platform: string) => typed.filter((one) => isWholePath(one, platform))
  expect(wholeOn('windows')).toEqual(typed.slice(0, 3))
  expect(wholeOn('linux')).toEqual(['/home/li'])
})
