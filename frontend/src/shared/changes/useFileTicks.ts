import { useState } from 'react'
import type { ItemFile } from '../backend/types'

export interface FileTicks {
  has: (file: ItemFile) => boolean
  set: (files: ItemFile[], ticked: boolean) => void
  /** Ticks a folder's files: those that started ticked or, if none did, all. */
  tickUsual: (files: ItemFile[]) => void
}

/** Whether project files are included, and which of the plan's default ticks the user changed. */
export function useFileTicks() {
  const [withFiles, setWithFiles] = useState(false)
  const [choices, setChoices] = useState<ReadonlyMap<string, boolean>>(new Map())
  // The files that started ticked, among those that the user has changed.
  const [usual, setUsual] = useState<ReadonlySet<string>>(new Set())
  const chosen = (ticked: boolean) => [...choices.keys()].filter((path) => choices.get(path) === ticked)
  const fields = withFiles ? { withFiles, tick: chosen(true), untick: chosen(false) } : {}
  const ticks: FileTicks = {
    has: (file) => (file.offered ? choices.get(file.path) : undefined) ?? file.status === 'planned',
    set(files, ticked) {
      const changed = files.filter((file) => ticks.has(file) !== ticked)
      const own = changed.filter((file) => !choices.has(file.path) && ticks.has(file))
      setUsual(new Set([...usual, ...own.map(({ path }) => path)]))
      setChoices(new Map([...choices, ...changed.map(({ path }) => [path, ticked] as const)]))
    },
    tickUsual(files) {
      const own = files.filter(({ path }) => usual.has(path))
      ticks.set(own.length > 0 ? own : files, true)
    },
  }
  return { withFiles, setWithFiles, fields, ticks }
}
