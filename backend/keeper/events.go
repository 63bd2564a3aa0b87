package keeper

import (
	"dsh-keeper/backend/internal/capability/alerts"
	"dsh-keeper/backend/internal/capability/restore"
	"dsh-keeper/backend/internal/catalog"
	"dsh-keeper/backend/internal/change"
	"dsh-keeper/backend/internal/wording"
)

// The kinds of Event.
const (
	// EventReady comes once, before any alert. From then on nothing that happens in DSH is missed.
	EventReady = "ready"
	// EventChanged says that the home, DSH's state or Keeper's own files changed.
	EventChanged = "changed"
	// EventChecked carries the check's result, 8 s after start and after changes.
	EventChecked = "checked"
	// EventQueueRunning says that a queue run that started by itself has come further. Queue says how far.
	EventQueueRunning = "queue-running"
	// EventQueueRan carries the results of a queue run that started by itself.
	EventQueueRan = "queue-ran"
	// EventReturned says that an entry came back from the system's bin.
	EventReturned = "returned"
	// EventAlert carries an Alert. Waiting may have changed.
	EventAlert = "alert"
	// EventWarned carries what a DSH update has newly stopped.
	EventWarned = "warned"
	// EventSnapshotsRecycled carries the results for a conversation that was archived in DSH itself.
	EventSnapshotsRecycled = "snapshots-recycled"
	// EventAutoArchived carries the results of a scheduled run that found something due, or why it could not be made.
	EventAutoArchived = "auto-archived"
	// EventBackupWarned carries why a scheduled backup failed or is overdue, or what it found newly damaged.
	EventBackupWarned = "backup-warned"
)

// Event is what Serve reports.
type Event struct {
	Kind string
	// Findings are all that need attention (spared ghosts are left out); New counts those not reported before.
	Findings []catalog.Finding
	New      int
	Items    []change.Result
	Entries  []restore.BinEntry
	Alert    alerts.Alert
	Warnings []*wording.Reason
}
