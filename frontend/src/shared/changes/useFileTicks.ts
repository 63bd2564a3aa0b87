import { useState } from 'react'
import type { ItemFile } from '../backend/types'

export interface FileTicks {
  has: (file: ItemFile) => boolean
  set: (file: ItemFile, ticked: boolean) => void
}

/** Whether project files are included, and which of the plan's default ticks the user changed. */
export function useFileTicks() {
  const [withFiles, setWithFiles] = useState(false)
  const [choices, setChoices] = useState<ReadonlyMap<string, boolean>>(new Map())
  const chosen = (ticked: boolean) => [...choices.keys()].filter((path) => choices.get(path) === ticked)
  const fields = withFiles ? { withFiles, tick: chosen(true), untick: chosen(false) } : {}
  const ticks: FileTicks = {
    has: (file) => (file.offered ? choices.get(file.path) : undefined) ?? file.status === 'planned',
    set: (file, ticked) => setChoices(new Map(choices).set(file.path, ticked)),
  }
  return { withFiles, setWithFiles, fields, ticks }
}
