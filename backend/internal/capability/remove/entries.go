package remove

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"time"

	"dsh-keeper/backend/internal/change"
	"dsh-keeper/backend/internal/fsx"
	"dsh-keeper/backend/internal/store/bin"
	"dsh-keeper/backend/internal/store/label"
)

// PurgeRequest destroys entries of Keeper's bin.
type PurgeRequest struct{ change.Selection }

// Action implements change.Request.
func (PurgeRequest) Action() string { return "purge" }

// SendOnRequest passes entries of Keeper's bin to the system's.
type SendOnRequest struct{ change.Selection }

// Action implements change.Request.
func (SendOnRequest) Action() string { return "send-on" }

var entryConcerns = change.Concerns{Marks: []change.Mark{change.MarkFavorite, change.MarkLocked}}

// Purge declares the action.
var Purge = change.Action{
	Request: &PurgeRequest{}, Plan: planEntries(change.ToPermanent),
	Traits: change.Traits{Concerns: entryConcerns, TakesEntry: true, FreesSpace: true},
}

// SendOn declares the action.
var SendOn = change.Action{
	Request: &SendOnRequest{}, Plan: planEntries(change.ToRecycle), Expired: expired,
	Traits: change.Traits{Concerns: entryConcerns, TakesEntry: true},
}

func planEntries(to change.Dispose) change.Planner {
	return func(_ context.Context, current *change.State, request change.Request) ([]*change.Item, error) {
		return current.SelectEntries(request.Action(), request.Selected().IDs, func(item *change.Item, entry *bin.Entry) {
			// An entry that cannot be read can still be destroyed.
			if to != change.ToPermanent {
				item.Refuse(entry.Err)
			}
			item.Refuse(current.GuardEntry(entry))
			item.AnyState = true
			if item.Set(to); to == change.ToPermanent {
				item.Afterwards = func() error { return forgetLabels(current, entry) }
			}
		})
	}
}

// forgetLabels is for a conversation that has gone for good with an entry that did not hold its labels, such as a
// repair's or a plugin's.
func forgetLabels(current *change.State, gone *bin.Entry) error {
	labels := current.Marks.Labels(gone.ID)
	if labels.IsEmpty() || gone.Kind != bin.Conversation && gone.Kind != bin.Repair || current.Find(gone.ID) != nil || current.ListErr != nil {
		return nil
	}
	entries, err := current.Bin()
	if err != nil || slices.ContainsFunc(entries, func(other *bin.Entry) bool { return other.ID == gone.ID && fsx.Exists(other.Dir) }) {
		return err
	}
	return current.MarkFiles.DropLabels(map[string]label.Labels{gone.ID: labels})
}

func expired(current *change.State, until time.Time) (change.Request, error) {
	due, err := KeptForUndo(current)
	maps.DeleteFunc(due, func(_ string, at time.Time) bool { return at.After(until) })
	return &SendOnRequest{change.Selection{IDs: slices.AppendSeq([]string{}, maps.Keys(due))}}, err
}

// KeptForUndo gives when each entry that is kept for an Undo expires. A queued Undo keeps it longer, and so does a star.
func KeptForUndo(current *change.State) (map[string]time.Time, error) {
	entries, binErr := current.Bin()
	queue, queueErr := current.Queue()
	if err := cmp.Or(binErr, queueErr); err != nil {
		return nil, err
	}
	due := map[string]time.Time{}
	for _, entry := range entries {
		ids := []string{entry.ID}
		if c := current.Find(entry.ID); c != nil {
			if c.IsProtected() {
				continue
			}
			for _, owner := range c.Owners() {
				ids = append(ids, owner.ID)
			}
		}
		undone := slices.ContainsFunc(ids, func(id string) bool {
			waiting := queue.LastAbout(id)
			return waiting != nil && waiting.Action == change.Unarchive
		})
		if entry.WaitUntil > 0 && !undone {
			due[entry.Entry] = time.UnixMilli(entry.WaitUntil)
		}
	}
	return due, nil
}
