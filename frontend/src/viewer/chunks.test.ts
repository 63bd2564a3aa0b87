import { expect, it } from 'vitest'
import { chunksOf, isShort, linesOf, textOf } from './chunks'

it('cuts a long text into small chunks that lose nothing and know their places', () => {
  const lines = linesOf(`${'short\r\n'.repeat(500)}a${'🌱'.repeat(20_000)}\n\nend\n`)
  const [text, chunks] = [textOf(lines), chunksOf(lines)]
  const drawn = chunks.map(({ rows }) => rows.map((row) => (row.isContinued ? '' : '\n') + row.text).join(''))
  expect(drawn.join('')).toBe(`\n${text}`)
  chunks.forEach(({ rows, from }, at) => {
    expect(text.startsWith(drawn[at]!.replace(/^\n/, ''), from)).toBe(true)
    expect(drawn[at]!.length).toBeLessThan(9000)
    expect(rows.filter((row) => /\p{Surrogate}/u.test(row.text))).toEqual([])
  })
  expect([isShort(lines), isShort(linesOf('x'.repeat(50_000))), isShort(lines.slice(0, 400))]).toEqual([
    false,
    false,
    true,
  ])
})
