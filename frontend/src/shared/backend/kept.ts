import { createContext, use, useEffect, useState } from 'react'
import * as api from './api'
import { coalesce } from './coalesce'
import { startup } from './startup'

/** Typing and scrolling would otherwise make a call for every key and frame. */
const PAUSE_MS = 200

let kept: Record<string, string | undefined> = {}
const senders = new Map<string, () => Promise<void>>()

/** Takes what earlier windows have kept since Keeper started. */
export function takeKept(values: typeof kept) {
  kept = values
}

export function recall<T>(key: string): T | undefined {
  const text = kept[key]
  return text ? (JSON.parse(text) as T) : undefined
}

/** Keeps a value for the next window, in the tray's memory. Undefined removes it. */
export function keep(key: string, value: unknown) {
  const text: string | undefined = JSON.stringify(value)
  if (text === kept[key]) return
  kept[key] = text
  const send =
    senders.get(key) ??
    coalesce(async () => {
      await api.Resume.Keep(key, kept[key] ?? '')
      await new Promise((resume) => setTimeout(resume, PAUSE_MS))
    })
  senders.set(key, send)
  void send()
}

/** Gives the key for something that belongs to the open home. */
export const inHome = (name: string) => `${name} ${startup.get().home}`

/** The id of the panel that a kept state belongs to. */
export const KeptIn = createContext('')

/** The keys whose earlier value has been used. A part that is mounted again within one window starts afresh. */
const resumed = new Set<string>()

/** Gives what the last window left under a name of this panel's, and the function that keeps it for the next. */
export function useKeeping<T>(name: string) {
  const panel = use(KeptIn)
  const [{ key, earlier, save }] = useState(() => {
    const key = inHome(`${panel} ${name}`)
    return { key, earlier: resumed.has(key) ? undefined : recall<T>(key), save: (value: T) => keep(key, value) }
  })
  useEffect(() => void resumed.add(key), [key])
  return [earlier, save] as const
}

/** useState for a value that is JSON, and that the next window starts with. */
export function useKept<T>(name: string, initial: T) {
  const [earlier, save] = useKeeping<T>(name)
  const [value, setValue] = useState<T>(earlier ?? initial)
  useEffect(() => save(value), [save, value])
  return [value, setValue] as const
}
