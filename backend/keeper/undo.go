package keeper

import (
	"context"
	"slices"
	"time"

	"dsh-keeper/backend/internal/change"
)

func undoOf(request Request, items []*change.Item) *Request {
	if request.Action == ActionRewind {
		return undoOfRewind(items)
	}
	undo := &Request{Action: map[string]string{ActionArchive: ActionUnarchive, ActionUnarchive: ActionArchive}[request.Action]}
	for _, item := range items {
		if undo.Action == "" || item.Forfeits != "" || item.Status != StatusDone && item.Status != StatusQueued {
			continue
		}
		undo.IDs = append(undo.IDs, item.ID)
		if item.Conversation.Pinned {
			undo.Repin = append(undo.Repin, item.ID)
		}
	}
	if len(undo.IDs) == 0 {
		return nil
	}
	return undo
}

// EndUndo sends the snapshots that wait for an Undo on to the system's bin.
func (s *Service) EndUndo(ctx context.Context) error {
	return s.sendOnWaiting(ctx, time.Now().Add(change.UndoWindow))
}

// sendOnWaiting ends the offers that run until this time at most.
func (s *Service) sendOnWaiting(ctx context.Context, until time.Time) error {
	due, err := s.waitingEntries(ctx)
	request := Request{Action: change.SendOn, IDs: []string{}}
	for entry, at := range due {
		if !at.After(until) {
			request.IDs = append(request.IDs, entry)
		}
	}
	if err == nil {
		_, err = s.Apply(ctx, request, nil)
	}
	return err
}

// waitingEntries gives when each offer of an Undo ends. An Undo that waits in the queue keeps its snapshots here, and so
// does a star.
func (s *Service) waitingEntries(ctx context.Context) (map[string]time.Time, error) {
	entries, err := s.catalog.Bin()
	if err != nil {
		return nil, err
	}
	queue, err := s.engine.Queue()
	if err != nil {
		return nil, err
	}
	view, err := s.catalog.View(ctx)
	if err != nil {
		return nil, err
	}
	due := map[string]time.Time{}
	for _, entry := range entries {
		ids := []string{entry.ID}
		if c := view.Find(entry.ID); c != nil {
			if c.IsProtected() {
				continue
			}
			for _, owner := range c.Owners() {
				ids = append(ids, owner.ID)
			}
		}
		undone := slices.ContainsFunc(ids, func(id string) bool {
			waiting := queue.LastAbout(id)
			return waiting != nil && waiting.Action == ActionUnarchive
		})
		if entry.WaitUntil > 0 && !undone {
			due[entry.Entry] = time.UnixMilli(entry.WaitUntil)
		}
	}
	return due, nil
}
