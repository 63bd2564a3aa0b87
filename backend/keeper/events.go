package keeper

import (
	"fmt"
	"slices"

	"dsh-keeper/backend/internal/capability/alerts"
	"dsh-keeper/backend/internal/capability/overview"
	"dsh-keeper/backend/internal/capability/restore"
	"dsh-keeper/backend/internal/catalog"
	"dsh-keeper/backend/internal/change"
	"dsh-keeper/backend/internal/jsonx"
	"dsh-keeper/backend/internal/system/logbook"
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

func (s *server) report(kind string, items []change.Result) {
	if len(items) > 0 {
		s.emit(Event{Kind: kind, Items: items})
	}
}

// unseen gives those that were not among the last ones, and remembers the present ones instead.
func unseen[T any](last *map[string]bool, present []T, key func(T) string) (fresh []T) {
	keys := make(map[string]bool, len(present))
	for _, one := range present {
		if keys[key(one)] = true; !(*last)[key(one)] {
			fresh = append(fresh, one)
		}
	}
	*last = keys
	return fresh
}

// logState notes DSH's state, the bridge's and the home's troubles, whenever they differ from the last ones.
func (s *server) logState(summary overview.Overview) {
	troubles := jsonx.List(slices.Concat(summary.Problems, summary.Warnings), func(why *wording.Reason) string { return why.Code })
	state := []any{
		"dsh", summary.Host.State, "why", summary.Host.Why.Code, "bridge", summary.Bridge,
		"queued", len(summary.Queue.Items), "interrupted", summary.Queue.Interrupted, "troubles", troubles,
	}
	if line := fmt.Sprint(state); line != s.loggedState {
		s.loggedState = line
		s.User.Log.Info("state", state...)
	}
}

// logged notes the events that are neither a state nor a change.
func (s *Service) logged(emit func(Event)) func(Event) {
	return func(event Event) {
		emit(event)
		switch alert := event.Alert; {
		case event.Kind == EventAlert && !alert.Repeat:
			s.User.Log.Info("alert", "kind", alert.Kind, "id", logbook.ID(alert.ID), "source", alert.Source)
		case event.Kind == EventChecked && event.New > 0:
			stopsDSH := slices.ContainsFunc(event.Findings, func(finding catalog.Finding) bool { return finding.StopsDSH })
			s.User.Log.Info("check", "findings", len(event.Findings), "new", event.New, "stopsDsh", stopsDSH)
		}
	}
}
