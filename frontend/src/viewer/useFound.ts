import { skipToken, useQuery } from '@tanstack/react-query'
import { useEffect, type RefObject } from 'react'
import * as api from '../shared/backend/api'
import type { Visit } from './open'
import type { Entry, Outline } from './queries'
import { spansOf } from './spans'

const HIGHLIGHT = 'found'
const SAID = '.said, .fold-body'
const BLOCK = 'div, p, li, pre, td, th'
const ENTRIES_PER_READ = 40
const entryKindOfHit: Record<string, string> = { prompt: 'prompt', reply: 'reply', tool: 'call', file: 'end' }

/** Where the words stand in what was said, leaving out the page's own labels. A word may span bold text or a link. */
function rangesIn(root: Element, words: string[]): Range[] {
  return [...root.querySelectorAll(SAID)]
    .filter((said) => !said.parentElement?.closest(SAID))
    .flatMap((said) => {
      const nodes: Node[] = []
      const starts: number[] = []
      let text = ''
      const walker = document.createTreeWalker(said, NodeFilter.SHOW_TEXT)
      for (let node = walker.nextNode(); node; node = walker.nextNode()) {
        if (node.parentElement?.closest(BLOCK) !== nodes.at(-1)?.parentElement?.closest(BLOCK)) text += '\n'
        nodes.push(node)
        starts.push(text.length)
        text += node.textContent
      }
      let at = 0
      return spansOf(words, text).map(([from, to]) => {
        while ((starts[at + 1] ?? Infinity) <= from) at++
        let last = at
        while ((starts[last + 1] ?? Infinity) < to) last++
        const range = new Range()
        range.setStart(nodes[at]!, from - starts[at]!)
        range.setEnd(nodes[last]!, to - starts[last]!)
        return range
      })
    })
}

const textOf = ({ name, summary, text, files }: Entry) =>
  [name, summary, text, ...(files ?? []).map(({ path }) => path)].join('\n')

/** A hit names only its turn, and a long turn is never drawn whole. */
async function findEntry({ id, turn, found }: Visit, { turns, entries }: Outline) {
  const place = turns.findIndex((heading) => heading.turn === turn)
  if (!found || place < 0) return null
  const end = turns[place + 1]?.first ?? entries
  for (let from = turns[place]!.first; from < end; from += ENTRIES_PER_READ) {
    const page = await api.Viewer.Page(id, from, Math.min(ENTRIES_PER_READ, end - from))
    const entry = page.find(
      (one) => one.kind === entryKindOfHit[found.kind] && spansOf(found.words, textOf(one)).length > 0,
    )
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
