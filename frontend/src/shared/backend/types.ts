import type * as go from '../../../wailsjs/go/models'
import type { Request } from '../../../wailsjs/go/requests'

// The generated types mark a missing value as optional, but it arrives as null: test with `== null` or `??`.
export type Alert = go.alerts.Alert
export type Attachment = go.disk.Attachment
export type BackedUp = go.backups.Conversation
export type Backup = go.backups.Summary
export type BackupCreated = go.backups.Created
export type BackupsVerified = go.backups.Verified
export type BinEntry = go.restore.BinEntry
export type Conversation = go.conversations.Conversation
export type Coverage = go.index.Coverage
export type DiskPart = go.disk.Part
export type Eligibility = go.autoarchive.Verdict
export type Finding = go.catalog.Finding
export type Hit = go.search.Hit
export type InstalledPlugin = go.plugins.Installation
export type Item = go.change.Result
export type ItemFile = go.change.File
export type LabelEdit = go.label.Edit
export type Listing = go.conversations.Listing
export type Notice = go.change.Notice
export type Offer = go.takeover.Offer
export type Overview = go.overview.Overview
export type PendingDelete = go.takeover.PendingDelete
export type Plan = go.change.Plan
export type Preferences = go.preferences.Preferences
export type Prices = go.state.Prices
export type QueueItem = go.change.QueueItem
export type Range = go.state.Range
export type Reason = go.wording.Reason
export type Removal = go.uninstall.Removal
export type { Request }
export type RequestFor<Action> = Extract<Request, { action: Action }>
export type Run = go.autoarchive.Run
export type SearchRequest = go.search.Request
export type Settings = go.state.Settings
export type Snapshot = go.conversations.Snapshot
export type Startup = go.window.Startup
export type TestResult = go.window.TestResult
export type Trial = go.startup.Trial
export type Usage = go.usage.Report
export type UsageGroup = go.usage.Group
export type Workspace = go.conversations.Workspace

/** The payload of the "progress" event. Wails generates no types for events. */
export interface Progress {
  work: 'reading' | 'checking' | 'starting' | 'changing' | 'backups' | 'searching'
  done: number
  total: number
}
