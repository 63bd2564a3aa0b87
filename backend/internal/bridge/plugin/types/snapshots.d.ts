import type { Agent } from './dsh.js'

/** A file as DSH's tools name it. */
export interface FileTarget {
  displayPath: string
}

/** One run of a tool. Inside run_code it has an id of its own. */
export interface ToolRun {
  name: string
  callId: string
  agent?: Agent
}

/** Where the event that announced a call lies in its log. */
export interface Announcement {
  seq?: number
  turn?: number
  time: number
}

/** What a file held. No sha256 means that there was no file, unless it is too large to hash. */
export interface Found {
  sha256?: string
  size?: number
  mode?: number
  bytes?: Buffer
}

/** A line of the manifest. Record in part/snapshot/manifest.go. */
export interface ManifestLine extends Announcement {
  tool: string
  callId: string
  path?: string
  blob?: string | null
  mode?: number
  changed?: number
  skipped?: { path: string; seq?: number; size: number; sha256?: string }
  after?: string | null | false
  failed?: boolean
}

declare module './dsh.js' {
  interface Services {
    fs: { processPath(target: FileTarget): string }
  }
}
