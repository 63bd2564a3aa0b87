import type { Host } from '../host/host.js'

export type * from './dsh.js'

/** One job of the plugin. It may listen to DSH, and may offer Keeper operations. */
export type Feature = (host: Host) => Offer[]

export interface Offer {
  /** The name under which the handshake reports `when`. */
  capability?: string
  /** Whether this DSH has what the operations need. It is asked anew each time. */
  when?: () => boolean
  operations: Record<string, Operation>
}

export type Operation = (input: Record<string, unknown>, call: Call) => unknown

export interface Call {
  /** Aborts when the connection has ended, for whatever reason. */
  closed: AbortSignal
  /** Keeps the connection after the operation has returned. */
  keepOpen(): void
  send(line: unknown): void
}

export interface Endpoint {
  port: number
  secret: string
}

export interface Wait {
  kind: string
  call: string
  tool: string
  at?: number
  /** Its own id. An approval's is the one in the log. */
  wait: string
  arguments?: string
  reason?: string
}

/** Event in event.go. */
export interface KeeperEvent extends Partial<Wait> {
  kind: string
  at: number
  session?: string
  parent?: string
  rejectable?: boolean
  turn?: number
  outcome?: string
  message?: string
  continues?: boolean
  viewed?: boolean
}
