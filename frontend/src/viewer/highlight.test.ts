import { expect, it } from 'vitest'
import { diffLines } from './diffLines'
import { highlight } from './highlight'

const lines = diffLines('@@ -1,3 +1,3 @@\n /* a\n-b */ old()\n+c */ return "<b>"\n \n')

it('colours each side by itself, and changes no text', () => {
  const coloured = highlight(lines, 'src\\Main.GO')
  const code = lines.slice(1)
  expect(code.map((line) => coloured.get(line)!.reduce((all, { text }) => all + text, ''))).toEqual(
    code.map(({ text }) => text),
  )
  expect(coloured.get(lines[3]!)!.flatMap(({ className }) => className ?? [])).toEqual([
    'hljs-comment',
    'hljs-keyword',
    'hljs-string',
  ])
})

it('leaves an unknown kind of file and a very long line plain', () => {
  expect(highlight(lines, 'notes.unknown').size).toBe(0)
  expect(highlight(diffLines(`+${'x'.repeat(501)}\n`), 'a.js').size).toBe(0)
})

it.each(['pwsh', 'C:\\run.ps1', 'bat', 'Dockerfile', 'c++', 'typescript'])('knows the language of %s', (syntax) => {
  expect(highlight(diffLines('+a\n'), syntax).size).toBe(1)
})
