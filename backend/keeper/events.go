package keeper

import (
	"dsh-keeper/backend/internal/capability/alerts"
	"dsh-keeper/backend/internal/change"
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
)

// Event is what Serve reports.
type Event struct {
	Kind string
	// Findings are all that need attention (spared ghosts are left out); New counts those not reported before.
	Findings []Finding
	New      int
	Items    []change.Result
	Entries  []BinEntry
	Alert    Alert
	Warnings []*Reason
}

// The kinds of Alert. The first three are waits, which end with AlertResolved.
const (
	AlertApproval   = alerts.Approval
	AlertQuestion   = alerts.Question
	AlertPlanReview = alerts.PlanReview
	AlertFinished   = alerts.Finished
	AlertError      = alerts.Error
	AlertResolved   = alerts.Resolved
)

// Alert is one thing to tell the user. Its texts come from a conversation, and so are untrusted.
type Alert struct {
	Kind  string  `json:"kind"`
	ID    string  `json:"id"`
	Title *string `json:"title"`
	At    int64   `json:"at"`

	// Key is the same for a wait, its repeats and its end.
	Key string `json:"key"`
	// Root is the conversation at the top when ID is a subagent, and otherwise ID. Title and Workspace are Root's.
	Root      string  `json:"root"`
	Workspace *string `json:"workspace"`
	Tool      *string `json:"tool"`
	// Message explains an error.
	Message *string `json:"message"`
	// Since is when the wait began. Repeat says that it was announced before.
	Since  *int64 `json:"since"`
	Repeat bool   `json:"repeat"`
	// Source is bridge or log.
	Source string `json:"source"`
}
