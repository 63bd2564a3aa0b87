// Package schedule reads and adds to storages/schedule.json, DSH's scheduled tasks.
package schedule

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"maps"
	"slices"
	"strconv"

	"dsh-keeper/backend/internal/fsx"
)

const unitVersion = 2

// Task is one that will write to a conversation, or would once it is resumed.
type Task struct {
	// Title is never empty.
	Title  string
	Paused bool
}

// row is of version 1 or 2. DSH upgrades each when it next changes, so one file can hold both.
type row struct {
	Status string
	// SessionID counts only without a Target. Beside one it may hold anything.
	SessionID       any
	Target          *struct{ Kind, SessionID string }
	PendingDelivery struct{ TargetSessionID string }
	Record          struct{ ID, Title, Prompt string }
}

func (r row) hasEnded() bool { return r.Status == "ended" || r.Status == "inactive" }

func (r row) title(key string) string {
	return cmp.Or(r.Record.Title, fmt.Sprintf("%.80s", r.Record.Prompt), key, "?")
}

// conversation gives the one that the task is aimed at, or "" if it makes a new one for each run.
func (r row) conversation() string {
	id, _ := r.SessionID.(string)
	if r.Target != nil {
		if id = r.Target.SessionID; r.Target.Kind == "new" {
			return ""
		}
	}
	return cmp.Or(id, fmt.Sprintf("session-schedule-%x", sha256.Sum256([]byte(r.Record.ID))))
}

// Read gives a task for each conversation that one is aimed at or has reserved, an active one before a paused one.
func Read(path string) (map[string]Task, error) {
	var file struct {
		Unit   struct{ Version int }
		Tables struct{ Tasks map[string]row }
	}
	if _, _, err := fsx.ReadSavedJSON(path, &file); err != nil {
		return nil, err
	}
	if file.Unit.Version > unitVersion {
		return nil, fsx.ErrTooNew.New("path", path, "version", strconv.Itoa(file.Unit.Version))
	}
	tasks := map[string]Task{}
	for _, key := range slices.Sorted(maps.Keys(file.Tables.Tasks)) {
		// No status means active, and so does one that is not known.
		row := file.Tables.Tasks[key]
		if row.hasEnded() {
			continue
		}
		task := Task{Title: row.title(key), Paused: row.Status == "paused"}
		for _, id := range [...]string{row.conversation(), row.PendingDelivery.TargetSessionID} {
			if other, taken := tasks[id]; id != "" && (!taken || other.Paused) {
				tasks[id] = task
			}
		}
	}
	return tasks, nil
}
