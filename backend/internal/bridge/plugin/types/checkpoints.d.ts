/** Reason in wording.go. */
export interface Reason {
  code: string
  values: Record<string, string>
}

/** ForBridge in capability/checkpoints. */
export interface Taken {
  checkpoint?: string
  store?: string
  missing?: Reason
}

/** Span in store/checkpoint/spans.go. */
export interface SpanLine {
  version: number
  id: string
  call?: string
  tool?: string
  turn?: number
  background?: boolean
  only?: string[]
  cwd: string
  from: number
  until?: number
  store?: string
  before?: string
  after?: string
  missing?: Reason
}

/** Where a conversation's spans go now. */
export interface Place {
  file: string
  cwd: string
  turn?: number
}

declare module './snapshots.js' {
  interface ToolRun {
    /** The id of the model's own call, which inside run_code is that program's. */
    rootCallId?: string
    signal?: AbortSignal
    arguments?: { command?: unknown }
  }
}
