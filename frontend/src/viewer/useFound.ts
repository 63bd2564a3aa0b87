import { createContext, use, useEffect, type RefObject } from 'react'
import { spansOf, type Sought } from './spans'

const ALL = 'found'
const CURRENT = 'found-current'
const MOST_MARKED = 10_000
const BLOCK = 'div, p, li, pre, td, th'
/** The page's own labels within a text. A formula is found by what was written. */
const UNSAID = 'button, .diff-number, .diff-sign, .hunk, .remark, .typeset'
const ROOM_IN_BOX = 8

/** The one occurrence that the reader is shown. Each step gives a new object, also if it leads to the same place. */
export interface Occurrence {
  sought: Sought
  entry: number
  /** One of the backend's names for an entry's texts. The elements that draw it have it as `data-part`. */
  part: string
  nth: number
}

export const Current = createContext<Occurrence | undefined>(undefined)

/** The current occurrence, if it is in one of these texts of an entry. */
export function useCurrentIn(entry: number, ...parts: string[]) {
  const current = use(Current)
  return current?.entry === entry && parts.includes(current.part) ? current : undefined
}

/** Where the words stand in one drawn text. A word may span bold text, a link, or the pieces of a long line. */
function rangesIn(said: Element, sought: Sought): (() => Range)[] {
  const nodes: Node[] = []
  const starts: number[] = []
  let text = ''
  let block: Element | null = null
  const walker = document.createTreeWalker(said, NodeFilter.SHOW_TEXT)
  for (let node = walker.nextNode(); node; node = walker.nextNode()) {
    const unsaid = node.parentElement!.closest(UNSAID)
    if (unsaid && said.contains(unsaid)) continue
    const own = node.parentElement!.closest(BLOCK)
    if (own !== block && !own?.matches('.is-continued')) text += '\n'
    block = own
    nodes.push(node)
    starts.push(text.length)
    text += node.textContent
  }
  let at = 0
  return spansOf(sought, text).map(([from, to]) => {
    while ((starts[at + 1] ?? Infinity) <= from) at++
    let last = at
    while ((starts[last + 1] ?? Infinity) < to) last++
    const first = at
    // The browser keeps each range up to date, so only those that are used are made.
    return () => {
      const range = new Range()
      range.setStart(nodes[first]!, from - starts[first]!)
      range.setEnd(nodes[last]!, to - starts[last]!)
      const typeset = nodes[first]!.parentElement!.closest('.formula')?.querySelector('.katex-html')
      if (typeset) range.selectNodeContents(typeset)
      return range
    }
  })
}

function rangeOf(list: Element, { sought, entry, part, nth }: Occurrence) {
  const drawn = [...list.querySelectorAll<HTMLElement>(`[data-index="${entry}"] [data-part="${part}"]`)]
  const ranges = drawn.flatMap((said) => rangesIn(said, sought))
  // Of a long text only a stretch is drawn, which says how many occurrences lie before it.
  const before = drawn[0]?.dataset.before
  return ranges[before === undefined ? Math.min(nth, ranges.length - 1) : nth - Number(before)]?.()
}

/** Scrolls the box of a call's output or code, if the range is out of its sight. */
function revealInBox(range: Range) {
  const box = range.startContainer.parentElement?.closest('.lines')
  if (!box) return
  const [edges, { top, bottom }] = [box.getBoundingClientRect(), range.getBoundingClientRect()]
  if (top < edges.top + ROOM_IN_BOX || bottom > edges.bottom - ROOM_IN_BOX)
    box.scrollTop += top - edges.top - box.clientHeight / 3
}

/** Marks what is sought in the list. Gives a way to tell how far down in its entry the current occurrence is. */
export function useFound(list: RefObject<HTMLElement | null>, sought?: Sought, current?: Occurrence) {
  useEffect(() => {
    const root = list.current
    // The web view of macOS before 14.2 has no highlights.
    if (!root || !sought || !CSS.highlights) return
    const paint = () => {
      const all = [...root.querySelectorAll('[data-part]')].flatMap((said) => rangesIn(said, sought))
      const own = current && rangeOf(root, current)
      CSS.highlights.set(ALL, new Highlight(...all.slice(0, MOST_MARKED).map((range) => range())))
      CSS.highlights.set(CURRENT, Object.assign(own ? new Highlight(own) : new Highlight(), { priority: 1 }))
    }
    const changes = new MutationObserver(paint)
    changes.observe(root, { subtree: true, childList: true, characterData: true })
    paint()
    return () => {
      changes.disconnect()
      CSS.highlights.delete(ALL)
      CSS.highlights.delete(CURRENT)
    }
  }, [list, sought, current])

  return () => {
    const range = current && list.current && rangeOf(list.current, current)
    const entry = range && list.current?.querySelector(`[data-index="${current.entry}"]`)
    if (!entry) return 0
    revealInBox(range)
    return range.getBoundingClientRect().top - entry.getBoundingClientRect().top
  }
}
