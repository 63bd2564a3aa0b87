import { useEffect, useRef, type RefObject } from 'react'
import { useKeeping } from '../backend/kept'

/** Scrolls a list, once it has its rows, to where the last window left it. */
export function useKeptScroll(list: RefObject<HTMLElement | null>, name: string, hasRows: boolean) {
  const [earlier, save] = useKeeping<number>(`scroll ${name}`)
  const pending = useRef(earlier)
  useEffect(() => {
    const element = list.current
    if (!element || !hasRows) return
    if (pending.current) element.scrollTo({ top: pending.current })
    pending.current = undefined
    const note = () => save(element.scrollTop)
    note()
    element.addEventListener('scroll', note)
    return () => element.removeEventListener('scroll', note)
  }, [list, save, hasRows])
}
