export interface DiffLine {
  kind: 'added' | 'removed' | 'same' | 'hunk' | 'remark'
  text: string
  /** The line's number on each side, where its hunk says. */
  before?: number
  after?: number
}

const kinds: Record<string, DiffLine['kind']> = { '+': 'added', '-': 'removed', '@': 'hunk', '\\': 'remark' }

/** Reads a unified diff. The lines that name the files are dropped, and a hunk may open with a bare `@@`. */
export function diffLines(diff: string): DiffLine[] {
  const texts = diff.replace(/^--- .*\n\+\+\+ .*\n/, '').split('\n')
  if (texts.at(-1) === '') texts.pop()
  let before: number | undefined
  let after: number | undefined
  return texts.map((text) => {
    const kind = kinds[text.charAt(0)] ?? 'same'
    if (kind === 'hunk') {
      const starts = /^@@ -(\d+)\S* \+(\d+)/.exec(text)
      before = starts ? Number(starts[1]) : undefined
      after = starts ? Number(starts[2]) : undefined
    }
    if (kind === 'hunk' || kind === 'remark') return { kind, text }
    return {
      kind,
      text: text.slice(1).replace(/\r$/, ''),
      before: kind === 'added' || before === undefined ? undefined : before++,
      after: kind === 'removed' || after === undefined ? undefined : after++,
    }
  })
}
