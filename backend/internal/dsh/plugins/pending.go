package plugins

import (
	"slices"

	"dsh-keeper/backend/internal/dsh/layout"
	"dsh-keeper/backend/internal/fsx"
	"dsh-keeper/backend/internal/wording"
)

// PendingDelete is a conversation that session-manager deletes when DSH next starts.
type PendingDelete struct {
	ID          string
	RequestedAt int64
	// MoveToTrash is false for a permanent delete.
	MoveToTrash bool
}

// PendingDeletes reads session-manager's queue. Of a repeated id the first counts, as in the plugin.
func PendingDeletes(home layout.Home) (pending []PendingDelete, err error) {
	var file struct{ Sessions []PendingDelete }
	path := pendingPath(home)
	if _, err := fsx.ReadVersioned(path, knownVersion, &file); err != nil {
		return nil, err
	}
	for _, one := range file.Sessions {
		if one.ID == "" {
			err = wording.New("json-missing-key", "path", path, "key", "id")
		} else if !slices.ContainsFunc(pending, func(earlier PendingDelete) bool { return earlier.ID == one.ID }) {
			pending = append(pending, one)
		}
	}
	return pending, err
}

func pendingPath(home layout.Home) string {
	return home.Join("sessions", ".session-manager-pending-delete.json")
}
