import type { Virtualizer } from '@tanstack/react-virtual'
import { useLayoutEffect, useRef } from 'react'

const NEAR_END = 32

/**
 * Holds the list on one entry, or on its end, while entries load and take their real heights. Whatever the user does
 * in the list releases it. A list that grows while its end is in view stays at the end.
 */
export function usePlace(
  virtualizer: Virtualizer<HTMLDivElement, Element>,
  count: number,
  first: number,
  locateFound: () => { index: number; depth: number } | undefined,
  depth = 0,
) {
  const held = useRef<number | 'landing' | 'end' | null>('landing')
  const before = useRef({ count, height: 0 })

  const startOf = (index: number) => virtualizer.measurementsCache[index]?.start ?? 0

  /** The start of the first entry, unless what a search found would then be out of sight. */
  function landingIn({ clientHeight }: HTMLElement) {
    const found = locateFound()
    const top = found ? startOf(found.index) + found.depth : 0
    return top > startOf(first) + clientHeight * 0.8 ? top - clientHeight / 3 : startOf(first) + depth
  }

  function keepPosition() {
    const list = virtualizer.scrollElement
    if (!list) return
    const { count: counted, height } = before.current
    if (count > counted && list.scrollTop + list.clientHeight >= height - NEAR_END) held.current = 'end'
    if (held.current === 'end') list.scrollTo({ top: list.scrollHeight })
    else if (held.current === 'landing') list.scrollTo({ top: landingIn(list) })
    else if (held.current !== null) list.scrollTo({ top: startOf(held.current) })
    before.current = { count, height: list.scrollHeight }
  }
  useLayoutEffect(keepPosition)

  return {
    goTo(place: number | 'end') {
      held.current = place
      keepPosition()
    },
    letGo: () => void (held.current = null),
  }
}
