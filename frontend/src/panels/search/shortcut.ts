import { useEffect, useRef } from 'react'
import { flushSync } from 'react-dom'
import { visitPanel } from '../../shared/panel/visit'

const FIELD_ID = 'search-field'

/** Ctrl or Cmd+K, anywhere but in a dialog. */
export function useSearchShortcut() {
  useEffect(() => {
    function onKeyDown(event: KeyboardEvent) {
      // On a layout with no Latin letters, use the physical key.
      const isK = /^[a-z]$/i.test(event.key) ? event.key.toLowerCase() === 'k' : event.code === 'KeyK'
      if (!isK || !(event.ctrlKey || event.metaKey) || event.altKey || document.querySelector('.modal')) return
      event.preventDefault()
      flushSync(() => visitPanel('search'))
      const field = document.querySelector<HTMLInputElement>(`#${FIELD_ID}`)
      field?.focus()
      field?.select()
    }
    window.addEventListener('keydown', onKeyDown)
    return () => window.removeEventListener('keydown', onKeyDown)
  }, [])
}

/** Props for the field. It takes the focus when its panel shows. */
export function useSearchField() {
  const ref = useRef<HTMLInputElement>(null)
  useEffect(() => ref.current?.focus(), [])
  return { id: FIELD_ID, ref }
}
