package change

import (
	"cmp"
	"context"
	"slices"

	"dsh-keeper/backend/internal/fsx"
	"dsh-keeper/backend/internal/jsonx"
	"dsh-keeper/backend/internal/store/bin"
	"dsh-keeper/backend/internal/store/state"
	"dsh-keeper/backend/internal/wording"
)

// Stars, locks and cancels are written under the marks' lock, never the Engine's. A run takes the marks' lock twice,
// briefly: before it edits the registry, after which an item cannot be undone, and before an entry leaves Keeper's bin.

// stillWanted refuses an item that was cancelled in the queue, or whose Basis no longer holds.
func (r *run) stillWanted(ctx context.Context, item *Item) error {
	if err := r.cancelled(item); err != nil {
		return err
	}
	return r.verifyNow(ctx, item)
}

func (r *run) cancelled(item *Item) error {
	if item.Queued == "" {
		return nil
	}
	waiting, err := r.waiting.get([]string{queuePath(r.home)}, r.waitingItems)
	if err == nil && !waiting[item.Queued] {
		return changedError{wording.New("cancelled")}
	}
	return err
}

func (e *Engine) waitingItems() (map[string]bool, error) {
	queue, err := e.StoredQueue()
	items := map[string]bool{}
	for _, waiting := range queue.Items {
		items[waiting.Item] = true
	}
	return items, err
}

// keepWanted takes back the begun items that are no longer wanted, and gives the others, which now only go forward.
func (r *run) keepWanted(ctx context.Context, begun []*Item) []*Item {
	refusals := map[*Item]error{}
	// A marker cannot be taken back, and nor can what another process began.
	mayGoBack := filter(begun, func(item *Item) bool { return !r.resumed && item.marker() == nil })
	err := state.WithMarksLock(r.home, func() error {
		for _, item := range mayGoBack {
			if err := cmp.Or(r.stillWanted(ctx, item), item.checkPrecondition()); err != nil {
				// The items that depend on it see this.
				refusals[item], item.Status = err, Skipped
			}
		}
		r.noteBegun(withStatus(Planned, begun))
		return nil
	})
	for _, item := range slices.Backward(mayGoBack) {
		if refusal := cmp.Or(err, refusals[item]); refusal != nil {
			r.abandon(item, refusal)
		}
	}
	return withStatus(Planned, begun)
}

// noteBegun tells a later cancel that it is late. If this fails, a crash costs only a needless notice.
func (r *run) noteBegun(items []*Item) {
	begun := map[string]bool{}
	for _, item := range items {
		begun[item.Queued] = true
	}
	if delete(begun, ""); len(begun) == 0 {
		return
	}
	_ = r.rewriteQueue(func(queue *StoredQueue) (changed bool) {
		for i, waiting := range queue.Items {
			if begun[waiting.Item] && !waiting.Begun {
				queue.Items[i].Begun, changed = true, true
			}
		}
		return changed
	})
}

// ifStillWanted runs the step by which an entry leaves Keeper's bin, unless one of its items is no longer wanted.
func (r *run) ifStillWanted(ctx context.Context, items []*Item, leave func() error) error {
	return state.WithMarksLock(r.home, func() error {
		for _, item := range items {
			if err := r.stillWanted(ctx, item); err != nil {
				return changedError{wording.Of(err)}
			}
		}
		return leave()
	})
}

// BeingRemoved gives the conversations that a delete has taken out of DSH, and that a mark would still keep in Keeper's bin.
func (e *Engine) BeingRemoved() map[string]bool {
	ids := map[string]bool{}
	items, _ := e.readJournal()
	for _, item := range items {
		dir, err := e.entryDir(item.Entry)
		if !item.Traits.Deletes || err != nil {
			continue
		}
		if entry := bin.Open(dir); entry != nil && !entry.Sent {
			for _, part := range item.taken() {
				ids[part.ID] = fsx.Exists(entry.Path(part))
			}
		}
	}
	return ids
}

// CancelQueued takes out the items with these ids, or about these ids, also while the queue runs.
// Those that have begun are not undone, but nothing more of them is destroyed or sent on.
func (e *Engine) CancelQueued(_ context.Context, ids []string) ([]Result, error) {
	var cancelled []Waiting
	named, interrupted := map[string]bool{}, map[string]bool{}
	for _, id := range ids {
		named[id] = true
	}
	if count, _ := e.interrupted(); count > 0 {
		items, _ := e.readJournal()
		for _, item := range items {
			interrupted[item.Queued] = e.resume(item)
		}
	}
	isNamed := func(waiting Waiting) bool { return named[waiting.Item] || named[waiting.ID] }
	err := e.editQueue(func(queue *StoredQueue) bool {
		cancelled = filter(queue.Items, isNamed)
		queue.Items = slices.DeleteFunc(queue.Items, isNamed)
		return len(cancelled) > 0
	})
	results := jsonx.List(cancelled, func(w Waiting) Result {
		item := &Item{ID: w.ID, Title: w.Title, Action: w.Action, Status: Done}
		if w.Begun || interrupted[w.Item] {
			item.Skip(wording.New("cancel-late"))
		}
		return item.Result()
	})
	for _, id := range ids {
		if !slices.ContainsFunc(cancelled, func(w Waiting) bool { return w.Item == id || w.ID == id }) {
			results = append(results, (&Item{ID: id}).Skip(wording.New("not-queued", "id", id)).Result())
		}
	}
	Log(e.User.Log, "cancel-queued", results, err)
	return results, err
}
