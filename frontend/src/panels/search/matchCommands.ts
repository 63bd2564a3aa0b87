import type { Command } from '../commands'
import { t, translateTo } from '../../shared/wording/i18n'

const MOST_SHOWN = 5

// An input method may give full-width letters.
const fold = (text: string) => text.normalize('NFKC').toLowerCase()

/** A word is found by its start. Chinese has no spaces, so any part of it counts. */
function has(text: string, word: string) {
  if (/\p{Script=Han}/u.test(word)) return text.includes(word)
  return ` ${text}`.includes(` ${word}`) || text.split(/[^a-z0-9]+/).some((part) => part.startsWith(word))
}

/** The sentence in the window's language, and in English. */
const inBoth = (key: string) => [fold(t(key)), fold(translateTo('en')(key))]

/** The commands whose names have every typed word, those that begin so first. With nothing typed, all of them. */
export function matchCommands(commands: Command[], typed: string): Command[] {
  const words = fold(typed).split(/\s+/).filter(Boolean)
  if (words.length === 0) return commands
  const isFound = ({ name }: Command) => words.every((word) => inBoth(name).some((text) => has(text, word)))
  const begins = ({ name }: Command) => Number(inBoth(name).some((text) => text.startsWith(words.join(' '))))
  return commands
    .filter(isFound)
    .sort((a, b) => begins(b) - begins(a))
    .slice(0, MOST_SHOWN)
}
