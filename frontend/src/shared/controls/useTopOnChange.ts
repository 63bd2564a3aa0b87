import { useLayoutEffect, useRef, type RefObject } from 'react'

/** Scrolls a list to its top when `filters`, any JSON, change. A refresh or a return to the panel leaves it where it is. */
export function useTopOnChange(list: RefObject<HTMLElement | null>, filters: unknown) {
  const now = JSON.stringify(filters)
  const last = useRef(now)
  useLayoutEffect(() => {
    if (last.current !== now) list.current?.scrollTo({ top: 0 })
    last.current = now
  }, [list, now])
}
