// The part of DSH's host that the plugin uses. An optional member is one that only some generation has, or is private.

import type { IncomingMessage, ServerResponse } from 'node:http'

export interface Header {
  id: string
  version: number
  cwd?: string
  origin?: string
  parentSession?: string
  seedLength?: number
}

export interface LogEvent {
  type: string
  seq: number
  time: number
  surfaceOp?: 'append' | { start?: number; end?: number; startSeq?: number; endSeq?: number }
  /** Each type of event has some of these. */
  data: {
    id: string
    callId: string
    name: string
    toolName: string
    arguments?: unknown
    outcome?: string
    turn: number
    step: number
    active: boolean
    retryId: string
    operation: string
    source?: { kind: string }
    content?: { type: string; text?: string }[]
    subCallId?: string
    inherited?: boolean
    message?: { source?: { callId?: string }; toolCallId?: string; content?: { toolCallId?: string }[] }
    reason?: { kind: string; error?: { message: string } }
    schedule?: { id: string; kind: string }
  }
}

export interface Session {
  id: string
  header: Header
  events?: readonly LogEvent[]
  snapshotEvents?(): readonly LogEvent[]
  surface?: { nodes: readonly number[] }
  append(type: 'user/message', message: object, placement: object): unknown
}

export interface ModelChoice {
  provider: string
  model: string
  reasoningEffort?: string
}

export interface Agent {
  id: string
  session: Session
  status: string
  phase?: { kind: string }
  model?: { current(): ModelChoice | undefined; select(choice: ModelChoice): void }
  inbox?: { clear(): void; remove(id: string): boolean }
  cancel(cause: { kind: 'user' }, options: { keepInbox: boolean }): void
  runMaintenance(work: (signal: AbortSignal) => Promise<void>): Promise<void>
}

export interface Question {
  detail?: string
  intent?: { kind: string }
}

export interface UserRequest {
  agent?: Agent
  callId?: string
  toolName?: string
  signal?: AbortSignal
  questions?: Question[]
}

interface WorkspaceRecord {
  sessionIds: string[]
}

export interface Workspace {
  id: string
  path: string
  sessionIds: string[]
  attachSession(id: string): Promise<void>
  detachSession(id: string): Promise<void>
  insertSessionBefore(id: string, before?: string): Promise<void>
  record?: WorkspaceRecord
  host?: {
    table?(): { update(id: string, change: (record: WorkspaceRecord) => WorkspaceRecord): Promise<WorkspaceRecord> }
  }
}

export interface Registry {
  archivedSessionIds: string[]
  pinnedSessionIds?: string[]
  list(): Workspace[]
  get(id: string): Workspace | undefined
  create(path: string, title?: string): Promise<Workspace>
  delete(id: string): Promise<unknown>
  insertBefore?(id: string, before: string): Promise<unknown>
  archiveSession(id: string): Promise<void>
  unarchiveSession?(id: string): Promise<void>
  pinSession?(id: string): Promise<void>
  unpinSession?(id: string): Promise<void>
  state?: object
  setState?(state: object): Promise<void>
  enqueueOperation?(operation: () => Promise<void>): Promise<void>
  headers?: Map<string, Header>
  indexHeader?(header: Header): Promise<void>
}

interface LogHandle {
  header: Header
  inheritedEventCount?: number
  read(): Promise<{ events: LogEvent[] }>
  close(): Promise<void>
}

interface MuxFrame {
  rpcId: string
  payload: { type: string; sessionId: string; questionRpcId?: string } & Pick<UserRequest, 'questions'>
}

/** What each of DSH's commands on a conversation answers. */
export interface Commands {
  create: { sessionId: string }
  fork: { sessionId: string }
  models: { current: ModelChoice }
  prompt: unknown
  rename: { title: string }
}

type Answer<Value> = { result: { ok: true; value: Value } | { ok: false; error: { code: string; message: string } } }

export type Controller = { [Name in keyof Commands]: (request: object, signal: AbortSignal) => Promise<Commands[Name]> }

export interface NewAgent {
  seed?: readonly LogEvent[]
  meta?: { parentSession?: string; seedLength?: number }
}

interface Route {
  kind: 'prefix'
  path: string
  handler(request: IncomingMessage, response: ServerResponse): void
}

export interface Services {
  agents: { get(id: string): Agent | undefined; create?(options: NewAgent): Promise<unknown> }
  apiProxy: {
    events?: { mux(request: object, signal: AbortSignal): AsyncIterable<MuxFrame> }
    sessions: { [Name in keyof Commands]: (request: object) => Promise<Answer<Commands[Name]>> }
  }
  attachments: {
    imageLimits?: { maxImagesPerMessage?: number; maxMessageImageBytes?: number; mediaTypes?: string[] }
    validateImage?(image: { data: Uint8Array; mediaType: string }): Promise<void>
  }
  connection: {
    admit?(request: IncomingMessage): { rejection?: number; peer?: { principal?: { kind: string } } }
    requestRejection?(request: IncomingMessage): number | undefined
  }
  dshHomePath: () => string
  fileUploads: {
    upload(agent: Agent, file: object, signal: AbortSignal): Promise<{ receiptId: string }>
    stagedFiles?: WeakMap<Session, Map<string, object>>
  }
  jobs: {
    list(owner: Agent | string): { ownerSession?: string; owner?: string; kind?: string; status: string }[]
    events?: {
      subscribe(filter: object, listener: (event: { type: string; job?: { owner?: string } }) => void): () => void
    }
    onJobsChanged?(listener: (owner?: Agent) => void): () => void
  }
  llm: {
    resolveCallConfig?(choice: ModelChoice): Promise<ModelChoice>
    resolveModelInfo?(provider: string, model: string): Promise<{ inputModalities?: string[] }>
  }
  loader: { await?(): Promise<void> }
  profileContext: { name: string }
  sessionController: Controller & {
    agents?: {
      selectionFor?(agent: Agent): { current: ModelChoice }
      selectForNextRequest?(agent: Agent, choice: ModelChoice): void
    }
    list(request: object, signal: AbortSignal): Promise<{ items: { sessionId: string }[] }>
    resolveAgent(id: string): Promise<{ error?: { message: string } }>
  }
  sessionPersistence: {
    list(): Promise<(Header | { header: Header })[]>
    open?(id: string, access: 'read' | 'write', options?: { signal: AbortSignal }): Promise<LogHandle>
    prepare?(id: string, signal: AbortSignal): Promise<Disposable>
    inspect?(id: string): Promise<{ meta: Header; events: LogEvent[] }>
    loadStored?(id: string): Promise<{ meta: Header } | undefined>
  }
  sessionProjectionCache: {
    coldSnapshot(...log: [id: string] | [header: Header, inheritedEventCount: number, events: LogEvent[]]): unknown
    write?(session: Session): Promise<void>
  }
  sessions: { get(id: string): Session | undefined; list(): Session[]; flush(session: Session): Promise<unknown> }
  storageDomain: { get?(domain: string): { table(name: string): { delete(id: string): Promise<unknown> } } | undefined }
  userQuestions: object
  webServer: { port?: number; getOrigin?(): string; register(route: Route): () => void }
  workspaceRegistry: Registry
}

export interface Events {
  'agent/status': [{ agent: Agent }]
  'domain/changed': [{ domain: string; value?: { archivedSessionIds?: string[] } }]
  'session/created': [Session]
  'session/disposed': [Session]
  'session/event': [Session, LogEvent]
}

export interface Context {
  get<Name extends keyof Services>(name: Name): Services[Name] | undefined
  inject(names: (keyof Services)[], work: (ctx: Context) => void): unknown
  effect(begin: () => () => void): unknown
  on<Values extends unknown[]>(name: string, listener: (...values: Values) => unknown, options?: object): unknown
  emit(name: string, value: unknown): void
  waterfall(name: 'workspace/session-activity', of: object, last: () => Promise<[]>): Promise<{ kind: string }[]>
  logger?: { warn(message: string): void }
  registry?: { values(): Iterable<{ fibers?: Iterable<{ _disposables?: Iterable<() => unknown> }> }> }
}
