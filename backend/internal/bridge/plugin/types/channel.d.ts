// What the plugin's two halves say to each other. A page outlives an update of the host's half, so only add to this.

export type Command =
  | { kind: 'open'; id: string }
  | { kind: 'leave'; ids: string[] }
  /** Shows again the one of these that it had to leave, unless the user has gone elsewhere since. */
  | { kind: 'return'; ids: string[] }
  /** Reads the list again: always, or if it still has one of the ids. */
  | { kind: 'refresh'; always: boolean; ids: string[] }

export type NumberedCommand = Command & { number: number }

export type Action = 'open' | 'favorite' | 'unfavorite' | 'lock' | 'unlock'

export interface Report {
  page: string
  /** The conversation on show, if the page is visible and focused. */
  viewing: string
  results: [command: number, done: boolean][]
}

export interface PageState {
  hideUngrouped: boolean
  language: string
  canLaunch: boolean
  favorites: string[]
  locked: string[]
}

export interface Endpoints {
  sleep: { input: { page: string; revision: string }; answer: string }
  report: {
    input: Report & { showing: string }
    /** `rewound` changes whenever the rewound rows of the conversation on show may have. */
    answer: { state: PageState; commands: NumberedCommand[]; rewound: string }
  }
  'rewound-rows': { input: { id: string }; answer: string[] }
  launch: { input: { action: Action; id: string }; answer: boolean }
  'log-path': { input: { id: string }; answer: string }
}
