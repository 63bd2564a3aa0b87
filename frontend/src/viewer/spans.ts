/** What Markdown may put between two characters that read as neighbours. */
const MARKS = String.raw`(?:[*_~\x60\\[<>]|\](?:\([^)\n]{0,2000}\))?){0,16}`

const escaped = (text: string) => text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&')

/** Matches a word with other marks in it than it has itself, or with none. */
function acrossMarks(word: string) {
  const letters = [...word.replace(/\]\([^)]*\)?|[*_~`\\[\]<>]/g, '')]
  return letters.map(escaped).join(MARKS)
}

/**
 * Where the words of a search stand in a text, in order. A search finds a message both as it is written and as it
 * reads, so a word that is not there letter for letter is sought across Markdown's marks.
 */
export function spansOf(words: string[], text: string): [from: number, to: number][] {
  const find = (pattern: string) => (pattern ? [...text.matchAll(new RegExp(pattern, 'giu'))] : [])
  return words
    .flatMap((word) => {
      const exact = find(escaped(word))
      return exact.length > 0 ? exact : find(acrossMarks(word))
    })
    .map(({ index, 0: found }): [number, number] => [index, index + found.length])
    .sort(([a], [b]) => a - b)
}
