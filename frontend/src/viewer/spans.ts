/** What Markdown may put between two characters that read as neighbours. */
const MARKS = String.raw`(?:[*_~\x60\\[<>]|\](?:\([^)\n]{0,2000}\))?){0,16}`
const WIDE_OFFSET = 'Ａ'.charCodeAt(0) - 'A'.charCodeAt(0)

/** What is looked for. A search's words are loose: it finds a message both as it is written and as it reads. */
export interface Sought {
  words: string[]
  isLoose: boolean
}

const escaped = (text: string) => text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&')

/** A pattern for each letter of a word, in all the spellings that the backend takes for the same. */
function lettersOf(word: string) {
  const narrow = word.normalize('NFC').replace(/[０-９Ａ-Ｚａ-ｚ]/g, (wide) => wide.normalize('NFKC'))
  return (narrow.match(/ss|[^]/giu) ?? []).map((letter) => {
    if (/^(ss|ß)$/iu.test(letter)) return '(?:[sｓ]{2}|ß)'
    if (/[a-z\d]/i.test(letter)) return `[${letter}${String.fromCharCode(letter.charCodeAt(0) + WIDE_OFFSET)}]`
    const apart = letter.normalize('NFD')
    return apart === letter ? escaped(letter) : `(?:${letter}|${escaped(apart)})`
  })
}

/** Matches a word with other marks in it than it has itself, or with none. */
const acrossMarks = (word: string) => lettersOf(word.replace(/\]\([^)]*\)?|[*_~`\\[\]<>]/g, '')).join(MARKS)

/** Where the words stand in a text, in order. A loose one that is not there letter for letter is sought across marks. */
export function spansOf({ words, isLoose }: Sought, text: string): [from: number, to: number][] {
  const find = (pattern: string) =>
    Array.from(pattern ? text.matchAll(new RegExp(pattern, 'giu')) : [], ({ index, 0: found }): [number, number] => [
      index,
      index + found.length,
    ])
  return [...new Set(words)]
    .flatMap((word) => {
      const exact = find(lettersOf(word).join(''))
      return exact.length > 0 || !isLoose ? exact : find(acrossMarks(word))
    })
    .sort(([a], [b]) => a - b)
}
