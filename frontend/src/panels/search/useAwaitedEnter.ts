import { useEffect, useRef } from 'react'
import type { Hit } from '../../shared/backend/types'
import { openAtHit } from '../../viewer/open'

/** Keeps an Enter that came before the hits, and opens the first of them once `isAnswered`. */
export function useAwaitedEnter(first: Hit | undefined, isAnswered: boolean) {
  const isAwaited = useRef(false)
  const forget = () => void (isAwaited.current = false)
  useEffect(() => {
    if (!isAwaited.current || !isAnswered) return
    isAwaited.current = false
    if (first) openAtHit(first)
  }, [first, isAnswered])
  // The panel is hidden.
  useEffect(() => () => void (isAwaited.current = false), [])
  return { keep: () => void (isAwaited.current = true), forget }
}
