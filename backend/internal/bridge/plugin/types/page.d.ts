// The part of DSH's page that the plugin uses. An optional member is one that only some generation has.

import type { Controls } from '../page/controls.js'
import type { IconName } from '../page/icons.js'
import type { Link } from '../page/link.js'
import type { Navigation } from '../page/navigation.js'
import type { Painter } from '../page/painter.js'

export type React = typeof import('react')

/** What every part of the page's half works with. */
export interface Parts {
  controls: Controls
  link: Link
  navigation: Navigation
  painter: Painter
}

/** A button or, with no act, a mark. */
export interface Control {
  icon?: IconName
  /** Its name, which is also its tooltip unless the text says the same. */
  label: string
  text?: string
  isChecked?: boolean
  isCurrent?: boolean
  hasMenu?: boolean
  act?(button: HTMLElement, press: MouseEvent): Promise<boolean>
  /** What is shown when act gives false. */
  failure?: string
}

/** A place for controls. */
export interface Seat {
  place: 'message' | 'turn' | 'header' | 'foot' | 'rail' | 'menu' | 'row' | 'marks' | 'favorites'
  /** That of DSH's button beside them, whose look they then share. */
  className?: string
  controls(): Control[]
}

export interface SlashCommand {
  name: string
  /** The second generation calls it. */
  readonly description: string | (() => string)
  available(session: { sessionId: string }): boolean
  ui: {
    kind: 'popupSelect'
    options(session: { sessionId: string }): Promise<{ id: string; label: string; detail: string }[]>
    onSelect(option: { id: string }, session: { sessionId: string }): Promise<void>
  }
}

/** Each slot gives some of these. */
export interface SlotProps {
  sessionId: string
  turn?: { turn: number }
  wide?: boolean
  useMenuOpenState?(): [boolean, (open: boolean) => void]
}

interface Store<State> {
  getSnapshot(): State
  subscribe(listener: () => void): () => void
}

export interface Row {
  id: string
  displayTitle?: string
  updatedAt?: number
  blank?: boolean
  origin?: string
  retainedBy?: { mainView?: number }
  running?: boolean
  completed?: boolean
  pendingInteraction?: string
}

type Statuses = Store<
  ReadonlyMap<string, { running?: boolean; completionUnread?: boolean; pendingInteraction?: object }>
>
type RowActions = Partial<Record<`${'pin' | 'unpin' | 'archive' | 'unarchive'}Session`, (id: string) => Promise<void>>>
type Renamed = Promise<{ ok: boolean; error?: { message: string } }>

interface Binding {
  session: { rename(title: string): Renamed }
}

interface PageServices {
  commandUi: {
    register(command: SlashCommand): unknown
    /** Private. It has the commands of DSH's host. */
    directory?: { resolve?(id: string, name: string): unknown }
  }
  loader: { entries?(): Iterable<{ options: { name: string } }> }
  connection: {
    isLoopback?: boolean
    rpc: {
      call(channel: string, name: string, input: unknown, signal: AbortSignal): Promise<{ ok: boolean; value: unknown }>
    }
  }
  sessions: {
    list: Store<{ current?: string; byId: Record<string, Row> }>
    open(id: string): void
    fork(options: { sessionId: string; increaseTitle: boolean }): Promise<string>
    binding(id: string): Binding | undefined
    using?(id: string, options: { source: string }, work: (reference: { binding: Binding }) => Renamed): Renamed
    clear?(): void
    refresh?(): Promise<void>
    /** Private. */
    watched?: string
  }
  slots: {
    inject(slot: string, register: () => unknown): void
    register(entry: { name: string; id: string; order: number }, component: (props: SlotProps) => unknown): unknown
  }
  uiSession: { sessionStatus?: Statuses }
  'uiSession.sessionStatus': Statuses
  uiWorkspace: RowActions & {
    openSession(id: string): unknown
    /** Private. */
    clearMain?(): void
  }
  workspaces: RowActions & { list: Store<{ archivedSessionIds?: string[]; pinnedSessionIds?: string[] }> }
}

export interface PageContext {
  get<Name extends keyof PageServices>(name: Name): PageServices[Name] | undefined
  inject(names: (keyof PageServices)[], work: (ctx: PageContext) => void): unknown
  effect(begin: () => () => void): unknown
}
