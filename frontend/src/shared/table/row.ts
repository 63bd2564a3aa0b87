import type { LucideIcon } from 'lucide-react'

/** What the six columns show. A missing value is drawn as a dash. */
export interface Row {
  key: string
  name: string
  /** The conversation, finding or entry behind the row. Search matches it too. */
  id?: string
  /** More text that search matches. */
  keywords?: string
  bytes?: number
  idleSince?: number
  files?: number
  workspace?: string
  time?: number
  /** Why the row cannot be ticked. */
  blocked?: string
  preTicked?: boolean
}

export interface MenuItem {
  /** Names an item that the viewer's header shows outside its menu, or not at all. */
  id?: 'read' | 'star' | 'archive'
  label: string
  icon: LucideIcon
  run: () => void
  /** The key that runs it on the table's current row. */
  key?: 'F2'
  destroys?: boolean
  disabledBecause?: string
}

/** The registry's title, or else the last part of a Windows or Unix path. */
export function workspaceName(source: { workspace?: string | null; cwd?: string | null }): string | undefined {
  return source.workspace || source.cwd?.split(/[\\/]/).filter(Boolean).pop() || source.cwd || undefined
}

export function searchRows<R extends Row>(rows: R[], query: string): R[] {
  const fold = (text: string) => text.normalize('NFKC').toLowerCase()
  const wanted = fold(query).trim()
  if (!wanted) return rows
  return rows.filter((row) => [row.name, row.id, row.keywords].some((text) => text && fold(text).includes(wanted)))
}

export const totalBytes = (rows: { bytes?: number }[]) => rows.reduce((sum, row) => sum + (row.bytes ?? 0), 0)

export const keysOf = (rows: Row[]) => rows.map((row) => row.key)
