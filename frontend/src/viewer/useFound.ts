import { skipToken, useQuery } from '@tanstack/react-query'
import { useEffect, type RefObject } from 'react'
import { api } from '../shared/backend/api'
import type { Visit } from './open'
import type { Entry, Outline } from './queries'

const HIGHLIGHT = 'found'
const ENTRIES_PER_READ = 40
const entryKindOfHit: Record<string, string> = { prompt: 'prompt', reply: 'reply', tool: 'call', file: 'end' }

const patternOf = (words: string[]) =>
  new RegExp(words.map((word) => word.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&')).join('|'), 'giu')

/** Where the words stand in what was said, leaving out the page's own labels. */
function rangesIn(root: Element, words: string[]): Range[] {
  const pattern = patternOf(words)
  const ranges: Range[] = []
  const texts = document.createTreeWalker(root, NodeFilter.SHOW_TEXT)
  for (let text = texts.nextNode(); text; text = texts.nextNode()) {
    if (!text.parentElement?.closest('.said, .fold-body')) continue
    for (const { index, 0: word } of text.textContent!.matchAll(pattern)) {
      const range = new Range()
      range.setStart(text, index)
      range.setEnd(text, index + word.length)
      ranges.push(range)
    }
  }
  return ranges
}

const textOf = ({ name, summary, text, files }: Entry) =>
  [name, summary, text, ...(files ?? []).map(({ path }) => path)].join('\n')

/** A hit names only its turn, and a long turn is never drawn whole. */
async function findEntry({ id, turn, found }: Visit, { turns, entries }: Outline) {
  const place = turns.findIndex((heading) => heading.turn === turn)
  if (!found || place < 0) return null
  const pattern = patternOf(found.words)
  const end = turns[place + 1]?.first ?? entries
  for (let from = turns[place]!.first; from < end; from += ENTRIES_PER_READ) {
    const page = await api.TranscriptPage(id, from, Math.min(ENTRIES_PER_READ, end - from))
    const entry = page.find((one) => one.kind === entryKindOfHit[found.kind] && textOf(one).search(pattern) >= 0)
    if (entry) return entry.index
  }
  return null
}

/** Highlights the words of a search hit in the list. Gives the entry that has them, and how far down in it they are. */
export function useFound(list: RefObject<HTMLElement | null>, visit: Visit, outline: Outline) {
  const words = visit.found?.words
  const { data: index } = useQuery({
    queryKey: ['found', visit.serial],
    gcTime: 0,
    queryFn: words ? () => findEntry(visit, outline) : skipToken,
  })

  useEffect(() => {
    const root = list.current
    // The web view of macOS before 14.2 has no highlights.
    if (!root || !words || !CSS.highlights) return
    const paint = () => CSS.highlights.set(HIGHLIGHT, new Highlight(...rangesIn(root, words).slice(0, 10_000)))
    const changes = new MutationObserver(paint)
    changes.observe(root, { subtree: true, childList: true, characterData: true })
    paint()
    return () => {
      changes.disconnect()
      CSS.highlights.delete(HIGHLIGHT)
    }
  }, [list, words])

  return () => {
    if (index == null || !words) return undefined
    const entry = list.current?.querySelector(`[data-index="${index}"]`)
    const first = entry && rangesIn(entry, words)[0]
    return { index, depth: first ? first.getBoundingClientRect().top - entry.getBoundingClientRect().top : 0 }
  }
}
