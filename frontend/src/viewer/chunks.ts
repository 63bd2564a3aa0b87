import type { DiffLine } from './diffLines'

/** A browser takes seconds to wrap a line of megabytes, so a longer one is drawn in pieces. */
const PIECE = 2000
/** A text within these limits is drawn at once. */
const SHORT = { rows: 400, characters: 40_000 }
const CHUNK = { rows: 80, characters: 6000 }

/** A line, or a piece of a long one. */
export type Row = DiffLine & { isContinued?: boolean }

export interface Chunk {
  rows: Row[]
  /** Where it starts in `textOf` the lines. */
  from: number
}

const saidIn = ({ kind, text }: DiffLine) => (kind === 'hunk' || kind === 'remark' ? '' : text)

export const textOf = (lines: DiffLine[]) => lines.map(saidIn).join('\n')

export const linesOf = (text: string, kind: DiffLine['kind'] = 'same'): DiffLine[] =>
  text
    .replace(/\r?\n$/, '')
    .split(/\r?\n/)
    .map((text) => ({ kind, text }))

export const isShort = (lines: DiffLine[]) =>
  lines.length <= SHORT.rows && lines.reduce((sum, { text }) => sum + text.length, 0) <= SHORT.characters

/** Splits a long text into chunks that are each quick to draw. */
export function chunksOf(lines: DiffLine[]): Chunk[] {
  const chunks: Chunk[] = []
  let from = 0
  function add(row: Row) {
    const last = chunks.at(-1)
    if (last && last.rows.length < CHUNK.rows && from - last.from < CHUNK.characters) last.rows.push(row)
    else chunks.push({ rows: [row], from })
    from += saidIn(row).length
  }
  for (const line of lines) {
    const { kind, text } = line
    if (text.length <= PIECE) add(line)
    else {
      for (let start = 0, end; start < text.length; start = end) {
        // A character of two units stays whole.
        end = start + PIECE + ((text.codePointAt(start + PIECE - 1) ?? 0) > 0xffff ? 1 : 0)
        add({ ...(start === 0 ? line : { kind, isContinued: true }), text: text.slice(start, end) })
      }
    }
    from++
  }
  return chunks
}
