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
	// Begun says that it is too late to cancel it whole.
	Begun bool `json:"begun"`
}

// QueueProgress is how far a run of the queue has come.
type QueueProgress struct {
	Done  int `json:"done"`
	Total int `json:"total"`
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
	// Running is null unless the queue is being run.
	Running *QueueProgress `json:"running"`
}

// Queue gives what waits for DSH, and the notices about what did not run.
func (s *Service) Queue() (Queue, error) {
	queue, queueErr := s.engine.Queue()
	interrupted, journalErr := s.engine.Interrupted()
	return Queue{
		Items: each(queue.Items, func(w change.Waiting) QueueItem {
			return QueueItem{Item: w.Item, ID: w.ID, Title: orNull(w.Title), Action: w.Action, QueuedAt: w.QueuedAt, Begun: w.Begun}
		}),
		Notices: each(queue.Notices, func(n change.Notice) Notice {
			return Notice{ID: n.ID, Title: orNull(n.Title), Action: n.Action, At: n.At, Reason: n.Why.Error(), Why: &n.Why}
		}),
		Interrupted: interrupted, Running: s.progressOf(queue),
	}, errors.Join(queueErr, journalErr)
}

// progressOf knows of another process's run only by the items that it has begun.
func (s *Service) progressOf(queue *change.Queue) *QueueProgress {
	if own := s.queueProgress.Load(); own != nil {
		return own
	}
	progress := &QueueProgress{Total: len(queue.Items)}
	for _, waiting := range queue.Items {
		if waiting.Begun {
			progress.Done++
		}
	}
	if progress.Done == 0 || !s.engine.Changing() {
		return nil
	}
	return progress
}

// RunQueue settles an interrupted change and runs the queue now, as far as DSH's state allows.
func (s *Service) RunQueue(ctx context.Context, progress Progress) ([]Item, error) {
	var last *QueueProgress
	items, err := s.engine.RunQueue(ctx, func(done, total int) {
		last = &QueueProgress{done, total}
		if s.queueProgress.Store(last); progress != nil {
			progress(done, total)
		}
	})
	s.queueProgress.CompareAndSwap(last, nil)
	s.noteRestored(items)
	s.forgetRemoved(ctx, items)
	logChange("run-queue", each(items, itemOf), err)
	if err == nil {
		err = s.sendOnWaiting(ctx, time.Now())
	}
	return each(items, itemOf), err
}

// CancelQueued takes out the items with these ids, or about these ids, also while the queue runs.
func (s *Service) CancelQueued(_ context.Context, ids []string) ([]Item, error) {
	cancelled, err := s.engine.CancelQueued(ids)
	items := each(cancelled, func(w change.Waiting) Item {
		item := &change.Item{ID: w.ID, Title: w.Title, Action: w.Action, Status: StatusDone}
		if w.Begun {
			item.Skip(wording.New("cancel-late"))
		}
		return itemOf(item)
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
func (s *Service) DismissNotices(context.Context) error { return s.engine.DismissNotices() }
