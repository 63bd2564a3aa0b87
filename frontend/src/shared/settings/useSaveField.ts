import { useEffect, useRef, useState } from 'react'
import type { Settings } from '../backend/types'
import { reportFailure } from '../controls/toasts'
import { useSaveSettings } from './useSettings'

/** Saves for a field that shows its own refusal. Leaving the field saves it, so one that goes out of sight gets a message. */
export function useSaveField() {
  const [refused, setRefused] = useState<{ cause: unknown; change: Partial<Settings> } | null>(null)
  const field = useRef<{ isShown: boolean; cause?: unknown }>({ isShown: false })
  useEffect(() => {
    field.current = { isShown: true }
    return () => {
      if (field.current.cause) reportFailure(field.current.cause)
      field.current = { isShown: false }
    }
  }, [])
  const send = useSaveSettings((cause, change) => {
    setRefused({ cause, change })
    if (field.current.isShown) field.current.cause = cause
    else reportFailure(cause)
  })
  function save(change: Partial<Settings>) {
    setRefused(null)
    field.current.cause = undefined
    send(change)
  }
  return { save, refused }
}
