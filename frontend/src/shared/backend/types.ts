import type { change, keeper, state, window, wording } from '../../../wailsjs/go/models'
import type { Request } from '../../../wailsjs/go/requests'

// The generated types mark a missing value as optional, but it arrives as null: test with `== null` or `??`.
export type BinEntry = keeper.BinEntry
export type Conversation = keeper.Conversation
export type Coverage = keeper.Coverage
export type Eligibility = keeper.Eligibility
export type Finding = keeper.Finding
export type Hit = keeper.Hit
export type InstalledPlugin = keeper.InstalledPlugin
export type Item = change.Result
export type ItemFile = change.File
export type Listing = window.Listing
export type Notice = change.Notice
export type Offer = keeper.Offer
export type Overview = keeper.Overview
export type PendingDelete = keeper.PendingDelete
export type Plan = change.Plan
export type Preferences = window.Preferences
export type Prices = state.Prices
export type QueueItem = change.QueueItem
export type Reason = wording.Reason
export type Removal = keeper.Removal
export type { Request }
export type RequestFor<Action> = Extract<Request, { action: Action }>
export type Run = keeper.Run
export type SearchRequest = keeper.SearchRequest
export type Settings = state.Settings
export type Snapshot = keeper.Snapshot
export type Startup = window.Startup
export type Usage = keeper.Usage
export type UsageGroup = keeper.UsageGroup

/** The payload of the "progress" event. Wails generates no types for events. */
export interface Progress {
  work: 'reading' | 'checking' | 'changing'
  done: number
  total: number
}
