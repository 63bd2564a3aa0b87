// This module is loaded when the first code is shown, because the grammars are large.
import dockerfile from 'highlight.js/lib/languages/dockerfile'
import dos from 'highlight.js/lib/languages/dos'
import powershell from 'highlight.js/lib/languages/powershell'
import { common, createLowlight } from 'lowlight'
import type { DiffLine } from './diffLines'

export type Token = { text: string; className?: string }
type Node = ReturnType<typeof lowlight.highlight>['children'][number]

const lowlight = createLowlight({ ...common, dockerfile, dos, powershell })
lowlight.registerAlias({ xml: ['vue', 'svelte', 'htm'], ini: ['env', 'cfg'], powershell: ['psm1'] })

// Some grammars take quadratic time on long lines, and a file's text is untrusted.
const LONGEST_LINE = 500
const MOST_CHARACTERS = 40_000

function tokensOf(nodes: Node[], className?: string): Token[] {
  return nodes.flatMap((node) => {
    if (node.type === 'element') return tokensOf(node.children, [node.properties.className].flat().join(' '))
    return node.type === 'text' ? [{ text: node.value, className }] : []
  })
}

/** Colours lines by a language or a file's name. Each side of a hunk is read as one text, so that a comment may span lines. */
export function highlight(lines: DiffLine[], syntax: string): Map<DiffLine, Token[]> {
  const coloured = new Map<DiffLine, Token[]>()
  const language = /[^./\\]*$/.exec(syntax)![0].toLowerCase()
  if (!lowlight.registered(language)) return coloured
  const hunks: DiffLine[][] = [[]]
  let characters = 0
  for (const line of lines) {
    if (line.kind === 'hunk' || line.text.length > LONGEST_LINE) hunks.push([])
    else if ((characters += line.text.length + 1) > MOST_CHARACTERS) break
    else hunks.at(-1)!.push(line)
  }
  for (const hunk of hunks) {
    for (const own of hunk.some(({ kind }) => kind === 'removed') ? ['removed', 'added'] : ['added']) {
      const side = hunk.filter(({ kind }) => kind === 'same' || kind === own)
      const rows: Token[][] = [[]]
      const tree = lowlight.highlight(language, side.map(({ text }) => text).join('\n'))
      for (const { text, className } of tokensOf(tree.children)) {
        text.split('\n').forEach((part, place) => {
          if (place > 0) rows.push([])
          if (part) rows.at(-1)!.push({ text: part, className })
        })
      }
      side.forEach((line, place) => coloured.set(line, rows[place]!))
    }
  }
  return coloured
}
