// What the plugin's two halves say to each other. A page outlives an update of the host's half, so only add to this.

export type Command =
  | { kind: 'open'; id: string }
  | { kind: 'leave'; ids: string[] }
  /** Shows again the one of these that it had to leave, unless the user has gone elsewhere since. */
  | { kind: 'return'; ids: string[] }
  /** Reads the list again: always, or if it still has one of the ids. */
  | { kind: 'refresh'; always: boolean; ids: string[] }

export type NumberedCommand = Command & { number: number }

/** What the page may have done at once. */
export type Mark = 'favorite' | 'unfavorite' | 'lock' | 'mute' | 'unmute'

export type Panel = 'start' | 'archive' | 'delete' | 'snapshots' | 'cache' | 'favorites' | 'autoarchive' | 'settings'

/** What the page may have Keeper's window show. */
export type Launch =
  | { action: 'window' | 'bin' | 'test-alert' }
  | { action: 'panel'; panel: Panel }
  | { action: 'open' | 'delete' | 'move' | 'handover' | 'export' | 'unlock'; id: string }
  | { action: 'undo' | 'edit' | 'withdraw'; id: string; message: string }
  | { action: 'changes'; id: string; turn: number }

export interface TurnCount {
  turn: number
  files: number
}

export interface Report {
  page: string
  /** The conversation on show, if the page is visible and focused. */
  viewing: string
  /** It is the tab that listens to the host for all the others. */
  listens: boolean
  results: [command: number, done: boolean][]
}

export interface PageState {
  hideUngrouped: boolean
  /** Keeper's program is known, and the page is on its machine. */
  canLaunch: boolean
  muted: boolean
  binEntries: number
  favorites: string[]
  locked: string[]
}

export interface Endpoints {
  sleep: { input: { page: string; revision: string }; answer: string }
  report: {
    input: Report & { showing: string; package: string }
    /** `rewound` and `changed` differ whenever those two answers may, for the conversation on show. */
    answer: { state: PageState; commands: NumberedCommand[]; rewound: string; changed: string }
  }
  state: { input: object; answer: PageState }
  'changed-files': { input: { id: string }; answer: TurnCount[] }
  /** The user's messages that are not rewound, newest first. */
  prompts: { input: { id: string }; answer: { id: string; turn: number; text: string }[] }
  'rewound-rows': { input: { id: string }; answer: string[] }
  launch: { input: Launch | { action: Mark; id?: string }; answer: boolean }
  'log-path': { input: { id: string }; answer: string }
}
