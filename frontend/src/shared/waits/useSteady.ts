import { useEffect, useState } from 'react'
import { TIME_TO_READ_MS } from '../controls/surfacing'

/** Says that a value has not changed for a moment, so that a click was aimed at what is there now. */
export function useSteady(value: string): boolean {
  const [steady, setSteady] = useState<string>()
  useEffect(() => {
    const timer = setTimeout(setSteady, TIME_TO_READ_MS, value)
    return () => {
      clearTimeout(timer)
      setSteady(undefined)
    }
  }, [value])
  return steady === value
}
