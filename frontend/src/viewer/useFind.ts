import { skipToken, useInfiniteQuery, useQuery } from '@tanstack/react-query'
import { useEffect, useMemo, useState } from 'react'
import type { viewer } from '../../wailsjs/go/models'
import * as api from '../shared/backend/api'
import type { Visit } from './open'
import type { Outline } from './queries'
import type { Sought } from './spans'
import type { Occurrence } from './useFound'

type Place = viewer.Place

const TO_THE_END = 2 ** 31 - 1
const entryKindOfHit: Record<string, string> = { prompt: 'prompt', reply: 'reply', tool: 'call', file: 'end' }

/** Where the words of a search's hit are. A hit names only its turn, and a long turn is never drawn whole. */
export function useHit({ id, turn, found, serial }: Visit, { turns }: Outline) {
  const sought = useMemo(() => found && { words: found.words, isLoose: true }, [found])
  const at = turns.findIndex((heading) => heading.turn === turn)
  const span = { from: turns[at]?.first ?? 0, until: turns[at + 1]?.first ?? TO_THE_END }
  const place = useQuery({
    queryKey: ['found', serial],
    gcTime: 0,
    queryFn: found
      ? () => api.Viewer.Find(id, { ...span, words: found.words, hit: entryKindOfHit[found.kind] ?? '' })
      : skipToken,
  }).data?.places[0]
  return { sought, current: useMemo(() => sought && place && { ...place, sought, nth: 0 }, [sought, place]) }
}

/** All places that hold the words. Only the last turn can still change, so only that is read again while DSH writes. */
function usePlaces(id: string, { turns }: Outline, words: string[] | undefined) {
  const lastTurnStart = turns.at(-1)?.first ?? 0
  const find = (from: number, until: number) => api.Viewer.Find(id, { words: words ?? [], from, until, hit: '' })
  const earlier = useInfiniteQuery({
    queryKey: ['found', id, words],
    queryFn: ({ pageParam }) => find(pageParam, lastTurnStart),
    initialPageParam: 0,
    getNextPageParam: ({ next }) => (next < lastTurnStart ? next : undefined),
    enabled: !!words,
    structuralSharing: false,
    gcTime: 0,
  })
  const { data, hasNextPage, isFetching, error, fetchNextPage } = earlier
  useEffect(() => {
    if (hasNextPage && !isFetching && !error) void fetchNextPage()
  }, [data, hasNextPage, isFetching, error, fetchNextPage])

  const latest = useQuery({
    queryKey: ['home', 'transcript', id, 'found', words, lastTurnStart],
    async queryFn({ signal }) {
      let found: Place[] = []
      for (let from = lastTurnStart; from < TO_THE_END && !signal.aborted;) {
        const { places, next } = await find(from, TO_THE_END)
        ;[found, from] = [found.concat(places), next]
      }
      return found
    },
    enabled: !!words,
    gcTime: 0,
  })
  const last = data && !hasNextPage ? latest.data : undefined
  const places = useMemo(() => (data?.pages.flatMap(({ places }) => places) ?? []).concat(last ?? []), [data, last])
  // When a turn begins, the one before it is read once more. The whole answer stands meanwhile, so that no step is lost.
  const [whole, setWhole] = useState<{ words?: string[]; places: Place[] }>()
  if (last && places !== whole?.places) setWhole({ words, places })
  const answer = words && whole?.words === words ? whole.places : undefined
  return { places: answer ?? places, isDone: !!answer, error: error ?? latest.error }
}

const sum = (places: Place[]) => places.reduce((total, { count }) => total + count, 0)

/** Finds a phrase in the whole conversation, starting from the entry that is being read. */
export function useFind(id: string, outline: Outline, phrase: string, reading: number) {
  const sought = useMemo<Sought | undefined>(
    () => (phrase.trim() ? { words: [phrase], isLoose: false } : undefined),
    [phrase],
  )
  const { places, isDone, error } = usePlaces(id, outline, sought?.words)
  const [chosen, choose] = useState<Occurrence>()
  const current = chosen?.sought === sought ? chosen : undefined
  const at = useMemo(
    () => places.findIndex(({ entry, part }) => entry === current?.entry && part === current.part),
    [places, current],
  )
  if (sought && (!current || (at < 0 && isDone))) {
    // The viewer opens at the end, where the nearest occurrence is the last.
    const first = places.find(({ entry }) => entry >= reading) ?? (isDone ? places.at(-1) : undefined)
    if (first) choose({ ...first, sought, nth: first.entry < reading ? first.count - 1 : 0 })
  }

  function step(by: 1 | -1) {
    if (!current || at < 0) return
    const nth = current.nth + by
    if (nth >= 0 && nth < places[at]!.count) return choose({ ...current, nth })
    const next = isDone ? places.at((at + by) % places.length) : places[at + by]
    if (next) choose({ ...current, ...next, nth: by > 0 ? 0 : next.count - 1 })
  }
  const total = useMemo(() => sum(places), [places])
  const position = useMemo(
    () => (current && at >= 0 ? sum(places.slice(0, at)) + current.nth + 1 : 0),
    [places, current, at],
  )
  return { sought, current, position, total, isDone, error, step }
}

export type Finding = ReturnType<typeof useFind>
