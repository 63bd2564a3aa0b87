import { useQuery } from '@tanstack/react-query'
import { useEffect, useState } from 'react'
import * as api from '../../shared/backend/api'
import { SCANS } from '../../shared/backend/queries'
import type { SearchRequest } from '../../shared/backend/types'
import { whileIndexing } from '../../shared/indexed/Gaps'

const PAUSE_MS = 100
const PAUSE_BEFORE_SCAN_MS = 500

// A reloaded page must not reuse the ticket of a search that still runs.
let lastTicket = Date.now()

/** Searches once the typing pauses, and stops a search that a newer one has replaced. */
export function useSearch(wanted: Omit<SearchRequest, 'noWait'>) {
  const typed = wanted.text.trim()
  const [text, setText] = useState(typed)
  useEffect(() => {
    const timer = setTimeout(setText, wanted.tools ? PAUSE_BEFORE_SCAN_MS : PAUSE_MS, typed)
    return () => clearTimeout(timer)
  }, [typed, wanted.tools])

  const request = { ...wanted, text, noWait: true }
  const { data, error, isPending, isPlaceholderData, refetch } = useQuery({
    queryKey: [request.tools ? SCANS : 'home', 'search', request],
    queryFn({ signal }) {
      const ticket = ++lastTicket
      signal.addEventListener('abort', () => void api.Search.Cancel(ticket))
      return api.Search.Find(ticket, request)
    },
    enabled: text !== '',
    gcTime: 0,
    // Keep the previous hits while the query is extended or shortened, but not for a different query.
    placeholderData(hits, earlier) {
      const before = (earlier?.queryKey[2] as SearchRequest | undefined)?.text ?? ''
      return text.startsWith(before) || before.startsWith(text) ? hits : undefined
    },
    refetchInterval: whileIndexing,
  })
  const isAsked = typed !== '' && text !== ''
  return {
    found: isAsked ? data : undefined,
    error: isAsked ? error : null,
    /** What is found, if anything, answers an earlier search. */
    isBehind: typed !== '' && (typed !== text || isPending || isPlaceholderData),
    retry: () => void refetch(),
  }
}
