import { keepPreviousData, useQueries, useQuery } from '@tanstack/react-query'
import { createContext, use, useEffect, useState } from 'react'
import type { history, transcript } from '../../wailsjs/go/models'
import { EventsOn } from '../../wailsjs/runtime/runtime'
import * as api from '../shared/backend/api'

export type Outline = transcript.Outline
export type Heading = transcript.Heading
export type Entry = transcript.Entry
export type Attachment = transcript.Attachment

const PAGE_SIZE = 40
// What scrolled out of sight is soon dropped, so that a long read does not gather the whole log in the page.
const KEEP_MS = 10_000

/** The conversation on screen. */
export const Shown = createContext({ id: '', isSubagent: false, isRunning: false, isWaiting: false, isInBin: false })

/** How many files each turn changed, once that is known, and the way to the Changes tab. Turn 0 is all turns. */
export const Changed = createContext<{
  byTurn?: Map<number, number>
  /** The first files of each turn, whatever changed them. */
  named?: history.TurnFile[]
  outline?: Outline
  show: (turn: number) => void
}>({ show() {} })

/** Changes when a turn begins or ends. What reads the whole log is asked again only then. */
export const lastTurnOf = ({ turns }: Outline) => [turns.length, turns.at(-1)?.outcome]

/** Nothing watches a project's files, so they are read again when the user comes back from an editor. */
export const fresh = { gcTime: 0, refetchOnWindowFocus: 'always' } as const

/** How often a running turn's changes are read again. */
export const RUNNING_REFETCH_MS = 10_000

export function useChangeCounts(outline: Outline, isWatched: boolean) {
  const { id, isInBin, isRunning } = use(Shown)
  return useQuery({
    queryKey: ['changes', id, lastTurnOf(outline)],
    queryFn: () => api.History.Count(id),
    placeholderData: keepPreviousData,
    gcTime: 0,
    enabled: !isInBin,
    refetchInterval: isWatched && isRunning && RUNNING_REFETCH_MS,
  }).data
}

// Under 'home', whatever is on screen is read again when the home changes. This keeps a running conversation up to date.
const about = (id: string, ...what: unknown[]) => ({ queryKey: ['home', 'transcript', id, ...what], gcTime: KEEP_MS })

export function useOutline(id: string) {
  useEffect(() => () => void api.Viewer.Close(id).catch(() => undefined), [id])
  return useQuery({ ...about(id), gcTime: 0, queryFn: () => api.Viewer.Open(id) })
}

/** How much of the log is read, while it is being opened. */
export function useOpeningProgress(id: string) {
  const [progress, setProgress] = useState<{ done: number; total: number } | null>(null)
  useEffect(
    () =>
      EventsOn('opening', (opening: string, done: number, total: number) => {
        if (opening === id) setProgress({ done, total })
      }),
    [id],
  )
  return progress
}

/** Loads the pages around a span of entries. Gives an entry, the error that kept it away, or nothing yet. */
export function useEntries(first: number, last: number, count: number) {
  const { id } = use(Shown)
  const pageOf = (index: number) => Math.floor(Math.max(0, Math.min(index, count - 1)) / PAGE_SIZE)
  const start = pageOf(first - PAGE_SIZE / 2)
  const pages = useQueries({
    queries: Array.from({ length: pageOf(last + PAGE_SIZE / 2) - start + 1 }, (_, offset) => ({
      ...about(id, 'page', start + offset),
      queryFn: () => api.Viewer.Page(id, (start + offset) * PAGE_SIZE, PAGE_SIZE),
    })),
  })
  return (index: number): Entry | Error | undefined => {
    const page = pages[pageOf(index) - start]
    return page?.data?.[index % PAGE_SIZE] ?? page?.error ?? undefined
  }
}

/** An entry with all of its text, once that is wanted. */
export function useWhole(entry: Entry, wanted: boolean) {
  const { id } = use(Shown)
  const { data, error } = useQuery({
    // Only its answer changes an entry, so megabytes are not read again for each change in the home.
    queryKey: ['entry', id, entry.index, entry.kind, entry.time, entry.outcome],
    gcTime: KEEP_MS,
    queryFn: () => api.Viewer.Entry(id, entry.index),
    enabled: wanted && entry.clipped,
  })
  return { whole: entry.clipped ? data : entry, error }
}

export function useDiff(end: Entry, path: string) {
  const { id } = use(Shown)
  return useQuery({ ...about(id, 'diff', end.index, path), queryFn: () => api.Viewer.Diff(id, end.index, path) })
}

export const useImage = (id: string) =>
  useQuery({ queryKey: ['image', id], gcTime: KEEP_MS, queryFn: () => api.Viewer.AttachedImage(id) })

/** Rewound or withdrawn. A compacted turn is not undone. */
export const isUndone = ({ fate }: { fate: string }) => fate === 'rewound' || fate === 'withdrawn'
