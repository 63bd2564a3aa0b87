import type { Virtualizer } from '@tanstack/react-virtual'
import { useEffect, useEffectEvent, useLayoutEffect, useRef } from 'react'
import type { Occurrence } from './useFound'

const NEAR_END = 32
/** The room that an occurrence needs at the list's edges to count as in sight. */
const ROOM = { above: 8, below: 64 }

/**
 * Holds the list on one entry, on what was found or on its end, while entries load and take their real heights.
 * Whatever the user does in the list releases it, and so does any other scroll.
 * A list that grows while its end is in view stays at the end.
 */
export function usePlace(
  virtualizer: Virtualizer<HTMLDivElement, Element>,
  count: number,
  landing: { entry: number; depth: number },
  found: Occurrence | undefined,
  depthOfFound: () => number,
) {
  const held = useRef<number | 'landing' | 'found' | 'end' | null>('landing')
  const before = useRef({ count, height: 0, found, top: 0, sizes: '' })

  const startOf = (index: number) => virtualizer.measurementsCache[index]?.start ?? 0

  function keepInSight(list: HTMLElement, { entry }: Occurrence) {
    const top = startOf(entry) + depthOfFound()
    if (top < list.scrollTop + ROOM.above || top > list.scrollTop + list.clientHeight - ROOM.below)
      list.scrollTo({ top: top - list.clientHeight / 3 })
  }

  const sizesOf = (list: HTMLElement) => [virtualizer.getTotalSize(), list.scrollHeight, list.clientHeight].join()

  /** A screen reader or a moving focus scrolls with no key or pointer. A change of size also does, and releases nothing. */
  function letGoIfScrolled() {
    const list = virtualizer.scrollElement
    const { top, sizes } = before.current
    if (list && Math.abs(list.scrollTop - top) > 1 && sizesOf(list) === sizes) held.current = null
  }

  function keepPosition() {
    const list = virtualizer.scrollElement
    if (!list) return
    const { count: counted, height } = before.current
    if (found !== before.current.found) held.current = found ? 'found' : held.current === 'found' ? null : held.current
    const follows = count > counted && list.scrollTop + list.clientHeight >= height - NEAR_END
    if (follows && held.current !== 'found') held.current = 'end'
    if (held.current === 'end') list.scrollTo({ top: list.scrollHeight })
    else if (held.current === 'landing') list.scrollTo({ top: startOf(landing.entry) + landing.depth })
    else if (typeof held.current === 'number') list.scrollTo({ top: startOf(held.current) })
    else if (held.current === 'found' && found) keepInSight(list, found)
    before.current = { count, height: list.scrollHeight, found, top: list.scrollTop, sizes: sizesOf(list) }
  }
  useLayoutEffect(() => {
    letGoIfScrolled()
    keepPosition()
  })

  // A long text draws the stretch with the occurrence later, and its entry's height stays the same.
  const onRedrawn = useEffectEvent(() => held.current === 'found' && keepPosition())
  useEffect(() => {
    if (!found || !virtualizer.scrollElement) return
    const changes = new MutationObserver(() => onRedrawn())
    changes.observe(virtualizer.scrollElement, { subtree: true, childList: true, attributeFilter: ['style'] })
    return () => changes.disconnect()
  }, [virtualizer, found])

  return {
    goTo(place: number | 'end') {
      held.current = place
      keepPosition()
    },
    letGoIfScrolled,
    letGo: () => void (held.current = null),
  }
}
