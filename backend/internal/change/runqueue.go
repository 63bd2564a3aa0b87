package change

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"dsh-keeper/backend/internal/catalog"
	"dsh-keeper/backend/internal/jsonx"
	"dsh-keeper/backend/internal/store/bin"
	"dsh-keeper/backend/internal/wording"
)

// RunQueue finishes an interrupted change, then runs the queue in order for as long as DSH's state allows.
// It returns a result for every item, those that still wait included. Progress counts the items of the whole queue.
func (e *Engine) RunQueue(ctx context.Context, progress Progress) ([]Result, error) {
	var last *QueueProgress
	items, err := e.runQueue(ctx, func(done, total int) {
		last = &QueueProgress{done, total}
		e.queueProgress.Store(last)
		progress.Report(done, total)
	})
	e.queueProgress.CompareAndSwap(last, nil)
	e.Hooks.Applied(ctx, items)
	Log(e.User.Log, "run-queue", Results(items), err)
	if err == nil {
		err = e.ExpireUndo(ctx, time.Now())
	}
	return Results(items), err
}

func (e *Engine) runQueue(ctx context.Context, progress Progress) (results []*Item, err error) {
	err = e.Locked(ctx, func() error {
		if _, err := e.StoredQueue(); err != nil {
			return err
		}
		now, err := e.look(ctx, Traits{})
		if err != nil {
			return err
		}
		results = now.recovered
		tried, blocked := map[string]bool{}, map[string]bool{}
		for ctx.Err() == nil {
			// Items may be cancelled at any time.
			queue, err := e.StoredQueue()
			pending := filter(queue.Items, func(waiting Waiting) bool { return !tried[waiting.Item] })
			if len(pending) == 0 {
				return err
			}
			batch, before := nextBatch(pending), len(tried)
			for _, waiting := range batch {
				tried[waiting.Item] = true
			}
			report := func(done, total int) { progress(before+done*len(batch)/total, before+len(pending)) }
			items, err := e.runBatch(ctx, now, batch, blocked, report)
			if err != nil {
				return err
			}
			if len(filter(items, (*Item).waits)) < len(items) {
				report(1, 1)
			}
			results = append(results, items...)
			for _, item := range filter(items, (*Item).waits) {
				blocked[item.ID] = true
			}
			if len(withStatus(Done, items)) > 0 || slices.ContainsFunc(items, func(item *Item) bool { return item.prepared }) {
				if now.view, err = e.Catalog.Fresh(context.WithoutCancel(ctx)); err != nil {
					return err
				}
			}
			if err := e.editQueue(func(queue *StoredQueue) bool { return queue.record(now.view, items) }); err != nil {
				return err
			}
		}
		return nil
	})
	return results, err
}

func nextBatch(pending []Waiting) []Waiting {
	end := slices.IndexFunc(pending, func(waiting Waiting) bool { return waiting.Batch != pending[0].Batch })
	if end < 0 {
		return pending
	}
	return pending[:end]
}

// runBatch gives one result for each waiting item, in the same order.
func (e *Engine) runBatch(ctx context.Context, now access, batch []Waiting, blocked map[string]bool, progress Progress) ([]*Item, error) {
	results := make([]*Item, len(batch))
	var ready []Waiting
	for i, waiting := range batch {
		results[i] = &Item{ID: waiting.ID, Title: waiting.Title, Action: waiting.Action, Status: Planned, Queued: waiting.Item, Traits: e.actions[waiting.Action].Traits}
		results[i].BinEntry = waiting.BinEntry
		switch {
		case now.store == nil:
			results[i].end(Queued, now.wait)
		case blocked[waiting.ID]:
			results[i].end(Queued, errBehind.New())
		default:
			ready = append(ready, waiting)
		}
	}
	if len(ready) == 0 {
		return results, nil
	}
	var items []*Item
	request, err := e.fromQueue(ready)
	if err == nil {
		items, err = e.plan(ctx, now.view, request, true)
	}
	if err != nil {
		endAll(withStatus(Planned, results), Skipped, err)
	}
	planned := map[string]*Item{}
	for _, item := range items {
		planned[item.ID] = item
	}
	for i, waiting := range batch {
		if item := planned[waiting.ID]; item != nil {
			results[i] = item
			waiting.take(ctx, item, request)
		}
	}
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	// Finding that it must all go on waiting is no run to show.
	if !slices.ContainsFunc(withStatus(Planned, items), func(item *Item) bool { return item.AnyState || now.store.Admit(item) == nil }) {
		progress = nil
	}
	progress.Report(0, 1)
	e.carryOut(ctx, now, items, progress)
	for _, item := range items {
		if item.Satisfied {
			item.Status = Done
		} else if item.stopped {
			item.Status = Queued
		}
	}
	shareResults(items)
	return results, nil
}

// fromQueue puts together the one request that these items were queued by.
func (e *Engine) fromQueue(batch []Waiting) (_ Request, err error) {
	shares := make([]Request, len(batch))
	for i, waiting := range batch {
		if shares[i], err = e.Decode(waiting.Request); err != nil {
			return nil, err
		}
	}
	if own, ok := shares[0].(Queueable); ok {
		own.FromQueue(shares[1:], time.Since(time.UnixMilli(batch[0].QueuedAt)))
	}
	return withIDs(shares[0], jsonx.List(batch, func(waiting Waiting) string { return waiting.ID })), nil
}

// take links a newly planned item to the waiting one, and refuses it unless it is what the user agreed to.
func (w Waiting) take(ctx context.Context, item *Item, request Request) {
	item.Queued = w.Item
	for _, next := range item.Then {
		next.Queued = w.Item
	}
	if item.Status == Planned {
		item.requireBasis(ctx, w.agreed(item, request))
	}
	if item.Status == Planned {
		item.Refuse(w.guardUnproven(item))
	}
	// An item of the first release has only this to say what was planned.
	if item.Action != w.Action {
		item.Refuse(wording.New("lapsed-plan"))
	}
	if w.Begun && item.Status == Skipped && (errors.Is(item.Why, bin.ErrNotFound) || errors.Is(item.Why, errNotFound)) {
		item.Satisfied, item.Why = true, nil
	}
	item.Title, item.BinEntry = cmp.Or(item.Title, w.Title), cmp.Or(item.BinEntry, w.BinEntry)
}

// waits says that an item belongs in the queue. One that has begun waits in the journal instead.
func (i *Item) waits() bool { return i.Status == Queued && !i.journaled }

// record takes the items that have a result out of the queue. One that was cancelled meanwhile needs no notice.
func (q *StoredQueue) record(view *catalog.View, results []*Item) (changed bool) {
	byItem, done := map[string]*Item{}, map[string]bool{}
	for _, result := range results {
		byItem[result.Queued], done[result.ID] = result, result.Status == Done
	}
	var left []Waiting
	for _, waiting := range q.Items {
		switch result := byItem[waiting.Item]; {
		case result == nil:
			if c := view.Find(waiting.ID); c != nil && done[c.ID] {
				waiting.Basis.followFlags(c)
			}
			left = append(left, waiting)
		case result.waits():
			// Only a run that came as far as the registry may have done something.
			changed = changed || waiting.Begun && result.prepared
			waiting.Begun = waiting.Begun && !result.prepared
			left = append(left, waiting)
		case result.Status == Skipped || result.Status == Failed:
			q.Notices = append(q.Notices, StoredNotice{result.ID, result.Title, result.Action, time.Now().UnixMilli(), *result.Why, waiting.BinEntry})
		}
	}
	changed = changed || len(left) < len(q.Items)
	q.Items = left
	return changed
}

// followFlags keeps a later item from being refused for what an earlier one did.
func (b *Basis) followFlags(c *catalog.Conversation) {
	if b == nil {
		return
	}
	if b.Archived != nil {
		b.Archived = &c.Archived
	}
	for mark, has := range map[Mark]bool{MarkUnarchived: !c.Archived, MarkPinned: c.Pinned} {
		if b.Marks[mark] != nil {
			b.Marks[mark][c.ID] = has
		}
	}
}
