import { useEffect, useEffectEvent, useRef } from 'react'
import { flushSync } from 'react-dom'
import { visitPanel } from '../../shared/panel/visit'
import { createStore } from '../../shared/store'

export const FIELD_ID = 'search-field'

/** What was typed into EarlyField, and whether Enter followed. */
export const early = createStore<{ text: string; isEntered?: boolean } | null>(null)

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

/** Props for the field. It takes the focus when its panel shows, and goes on from what was typed early. */
export function useSearchField(type: (text: string) => void) {
  const ref = useRef<HTMLInputElement>(null)
  const catchUp = useEffectEvent(() => {
    const typed = early.get()
    if (!typed) return
    early.set(null)
    if (typed.text) flushSync(() => type(typed.text))
    else ref.current?.select()
    if (typed.isEntered) ref.current?.dispatchEvent(new KeyboardEvent('keydown', { key: 'Enter', bubbles: true }))
  })
  useEffect(() => {
    ref.current?.focus()
    // An effect may not call flushSync.
    queueMicrotask(() => catchUp())
  }, [])
  return { id: FIELD_ID, ref }
}
