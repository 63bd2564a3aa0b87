package keeper

import (
	"context"
	"errors"
	"slices"
	"time"

	"dsh-keeper/backend/internal/change"
	"dsh-keeper/backend/internal/wording"
)

// QueueItem is a change that waits for DSH to exit or for a bridge.
type QueueItem struct {
	// Item is its own id in the queue; ID is that of the conversation, finding or bin entry.
	Item     string  `json:"item"`
	ID       string  `json:"id"`
	Title    *string `json:"title"`
	Action   string  `json:"action"`
	QueuedAt int64   `json:"queuedAt"`
}

// Notice says that a queued change lapsed or failed. It stays until dismissed.
type Notice struct {
	ID     string  `json:"id"`
	Title  *string `json:"title"`
	Action string  `json:"action"`
	At     int64   `json:"at"`
	Reason string  `json:"reason"`
	Why    *Reason `json:"why"`
}

// Queue is what waits, and what became of the items that did not run.
type Queue struct {
	Items   []QueueItem `json:"items"`
	Notices []Notice    `json:"notices"`
	// Interrupted counts the items of a change that was cut short. They are settled before the next change.
	Interrupted int `json:"interrupted"`
}

// Queue gives what waits for DSH, and the notices about what did not run.
func (s *Service) Queue() (Queue, error) {
	queue, queueErr := s.engine.Queue()
	interrupted, journalErr := s.engine.Interrupted()
	return Queue{
		Items: each(queue.Items, func(w change.Waiting) QueueItem {
			return QueueItem{Item: w.Item, ID: w.ID, Title: orNull(w.Title), Action: w.Action, QueuedAt: w.QueuedAt}
		}),
		Notices: each(queue.Notices, func(n change.Notice) Notice {
			return Notice{ID: n.ID, Title: orNull(n.Title), Action: n.Action, At: n.At, Reason: n.Why.Error(), Why: &n.Why}
		}),
		Interrupted: interrupted,
	}, errors.Join(queueErr, journalErr)
}

// RunQueue settles an interrupted change and runs the queue now, as far as DSH's state allows.
func (s *Service) RunQueue(ctx context.Context, progress Progress) ([]Item, error) {
	items, err := s.engine.RunQueue(ctx, progress)
	s.noteRestored(items)
	s.forgetRemoved(ctx, items)
	logChange("run-queue", each(items, itemOf), err)
	if err == nil {
		err = s.sendOnWaiting(ctx, time.Now())
	}
	return each(items, itemOf), err
}

// CancelQueued takes out the items with these ids, or about these ids.
func (s *Service) CancelQueued(ctx context.Context, ids []string) ([]Item, error) {
	cancelled, err := s.engine.CancelQueued(ctx, ids)
	items := each(cancelled, func(w change.Waiting) Item {
		return itemOf(&change.Item{ID: w.ID, Title: w.Title, Action: w.Action, Status: StatusDone})
	})
	for _, id := range ids {
		if !slices.ContainsFunc(cancelled, func(w change.Waiting) bool { return w.Item == id || w.ID == id }) {
			items = append(items, itemOf((&change.Item{ID: id}).Skip(wording.New("not-queued", "id", id))))
		}
	}
	logChange("cancel-queued", items, err)
	return items, err
}

// DismissNotices forgets the notices about queued changes that did not run.
func (s *Service) DismissNotices(ctx context.Context) error { return s.engine.DismissNotices(ctx) }
