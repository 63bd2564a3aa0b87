import type { Hit } from '../shared/backend/types'
import { createStore } from '../shared/store'

/** An entry, and how many pixels of it are above the top of the list. */
export type Place = { entry: number; depth: number }

export interface Visit {
  id: string
  /** The turn to scroll to. Without it, the last. */
  turn?: number
  /** Where an earlier window left off. It comes before the turn. */
  place?: Place
  /** The turn whose changes are shown in place of the messages, or 0 for all. */
  changesOf?: number
  /** What a search found in that turn, and in which kind of text. */
  found?: { words: string[]; kind: string }
  /** Changes on each opening, so that reopening the conversation on screen scrolls again. */
  serial: number
  /** Set when the id is a bin entry's. Such a conversation can only be read. */
  nameInBin?: string
}

let serial = 0
const visitOf = (id: string, turn?: number): Visit => ({ id, turn, serial: serial++ })

/** The conversations that were opened one from another. The last is on screen. */
export const visits = createStore<Visit[]>([])

/** Where the visit with this serial is being read. */
export const readingPlace = createStore<{ serial: number; place: Place } | null>(null)

/** The visits, each with where it is being read. */
export function placedVisits() {
  const read = readingPlace.get()
  return visits.get().map((visit) => (visit.serial === read?.serial ? { ...visit, place: read.place } : visit))
}

/** The conversation whose handover dialog is open. */
export const handingOver = createStore<string | null>(null)

export const openViewer = (id: string, at?: Pick<Visit, 'turn' | 'place' | 'changesOf'>) =>
  visits.set([{ ...visitOf(id), ...at }])

export const reopenViewer = (earlier: Visit[]) =>
  visits.set(earlier.map((visit) => ({ ...visit, found: undefined, changesOf: undefined, serial: serial++ })))

export function openAtHit({ id, turn, kind, snippetParts }: Hit) {
  const words = kind === 'title' ? [] : snippetParts.flatMap(({ text, match }) => (match ? text : []))
  visits.set([{ ...visitOf(id, turn ?? undefined), found: words.length > 0 ? { words, kind } : undefined }])
}

/** Opens a conversation over the one on screen, so that Back returns there. */
export const openAtTurn = (id: string, turn?: number) =>
  visits.set([...visits.get().filter((visit) => visit.id !== id), visitOf(id, turn)])

export const openFromBin = (entry: string, nameInBin: string) => visits.set([{ ...visitOf(entry), nameInBin }])

export const closeViewer = () => visits.set([])

/** Opens a subagent or a parent, so that Back returns to the turn that the link was in. */
export function followLink(id: string, fromTurn?: number) {
  const earlier = visits.get().slice(0, -1)
  if (earlier.at(-1)?.id === id) visits.set(earlier)
  else
    visits.set([
      ...earlier,
      { ...visits.get().at(-1)!, turn: fromTurn, found: undefined, place: undefined },
      visitOf(id),
    ])
}

export const goBack = () => visits.set(visits.get().slice(0, -1))
