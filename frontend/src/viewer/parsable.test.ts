import { expect, it } from 'vitest'
import { isParsable } from './parsable'

it.each(['a]', 'a]\n', '[a](', '>', '- ', '*'])('leaves a flood of %j as text', (mark) => {
  expect(isParsable(`${mark.repeat(2500)}x`)).toBe(false)
})

it('takes long lists, tables and code', () => {
  const list = '- **name**: [a_b](https://example.com)\n'.repeat(600)
  const table = `| a | b |\n|---|---|\n${'| **a** | x[1] |\n'.repeat(1000)}`
  const code = `\`\`\`c\n${'*a_b[i] = *c;\n'.repeat(2000)}\`\`\``
  expect(isParsable([list, table, code].join('\n'))).toBe(true)
})
