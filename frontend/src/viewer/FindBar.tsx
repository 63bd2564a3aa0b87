import { ChevronDown, ChevronUp, Search, X } from 'lucide-react'
import { useEffect, useEffectEvent, useRef, useState, type KeyboardEvent } from 'react'
import { IconButton } from '../shared/controls/Button'
import { explain, useTranslation } from '../shared/wording/i18n'
import type { Finding } from './useFind'

const PAUSE_MS = 150
const LONGEST_PHRASE = 500

/** A wish to find. Each is a new object, which brings the focus back to the field. */
export interface FindRequest {
  /** The text that was selected, if it will do as a phrase. */
  selected: string
}

export function findRequest(): FindRequest {
  const selected = document.activeElement?.matches('input') ? '' : String(getSelection()).trim()
  return { selected: selected.length > LONGEST_PHRASE || selected.includes('\n') ? '' : selected }
}

/** Calls `onKey` for Ctrl or Cmd+F and for F3, anywhere but under a dialog or a menu. */
export function useFindKeys(onKey: (event: globalThis.KeyboardEvent) => void) {
  const onKeyDown = useEffectEvent((event: globalThis.KeyboardEvent) => {
    // On a layout with no Latin letters, use the physical key.
    const isF = /^[a-z]$/i.test(event.key) ? event.key.toLowerCase() === 'f' : event.code === 'KeyF'
    const isOurs = event.key === 'F3' || (isF && (event.ctrlKey || event.metaKey) && !event.shiftKey)
    if (!isOurs || event.altKey || document.querySelector('.modal, .menu')) return
    event.preventDefault()
    onKey(event)
  })
  useEffect(() => {
    const listener = (event: globalThis.KeyboardEvent) => onKeyDown(event)
    // A message's editor keeps its keys from bubbling.
    window.addEventListener('keydown', listener, { capture: true })
    return () => window.removeEventListener('keydown', listener, { capture: true })
  }, [])
}

interface Props {
  request: FindRequest
  phrase: string
  onPhrase: (phrase: string) => void
  finding: Finding
  onClose: () => void
}

export function FindBar({ request, phrase, onPhrase, finding, onClose }: Props) {
  const { t } = useTranslation()
  const { sought, position, total, isDone, error } = finding
  const field = useRef<HTMLInputElement>(null)
  const [typed, setTyped] = useState(phrase)
  // The letters that spell a Chinese word are not what is sought.
  const [isComposing, setComposing] = useState(false)
  const [served, setServed] = useState<FindRequest>()
  if (request !== served) {
    setServed(request)
    if (request.selected) setTyped(request.selected)
  }
  useEffect(() => {
    field.current?.focus()
    field.current?.select()
  }, [request])
  useEffect(() => {
    if (isComposing) return
    const timer = setTimeout(onPhrase, PAUSE_MS, typed)
    return () => clearTimeout(timer)
  }, [typed, isComposing, onPhrase])

  const step = (isBack: boolean) => (typed === phrase ? finding.step(isBack ? -1 : 1) : onPhrase(typed))
  useFindKeys(({ key, shiftKey }) => key === 'F3' && step(shiftKey))
  function onKeyDown(event: KeyboardEvent) {
    if (event.key === 'Enter') step(event.shiftKey)
  }
  function status() {
    if (error) return explain(error)
    if (!sought) return ''
    if (!isDone) return t('viewer.find.counting', { total })
    return total === 0 ? t('viewer.find.nothing') : t('viewer.find.position', { position, total })
  }
  return (
    <div className="find-bar" role="search" aria-label={t('viewer.find.label')}>
      <span className="search">
        <Search />
        <input
          ref={field}
          className="field"
          aria-label={t('viewer.find.label')}
          placeholder={t('viewer.find.label')}
          spellCheck={false}
          maxLength={LONGEST_PHRASE}
          value={typed}
          onChange={(event) => setTyped(event.target.value)}
          onCompositionStart={() => setComposing(true)}
          onCompositionEnd={() => setComposing(false)}
          onKeyDown={onKeyDown}
        />
      </span>
      <IconButton icon={ChevronUp} label={t('viewer.find.previous')} onClick={() => step(true)} />
      <IconButton icon={ChevronDown} label={t('viewer.find.next')} onClick={() => step(false)} />
      <span role="status" className={error ? 'clipped warning' : 'clipped muted'}>
        {status()}
      </span>
      <IconButton icon={X} label={t('viewer.find.close')} onClick={onClose} />
    </div>
  )
}
