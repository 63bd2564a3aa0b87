package change

import (
	"context"
	"slices"
	"time"

	"dsh-keeper/backend/internal/catalog"
	"dsh-keeper/backend/internal/wording"
)

// RunQueue settles the journal, then runs the queue in order for as long as DSH's state allows.
// It returns a result for every item, those that still wait included. Progress counts the items of the whole queue.
func (e *Engine) RunQueue(ctx context.Context, progress func(done, total int)) (results []*Item, err error) {
	err = e.Locked(ctx, func() error {
		if _, err := readQueue(e.home); err != nil {
			return err
		}
		now, err := e.look(ctx, "")
		if err != nil {
			return err
		}
		results = now.settled
		tried, blocked := map[string]bool{}, map[string]bool{}
		for ctx.Err() == nil {
			// Items may be cancelled at any time.
			queue, err := readQueue(e.home)
			pending := filter(queue.Items, func(waiting Waiting) bool { return !tried[waiting.Item] })
			if len(pending) == 0 {
				return err
			}
			batch, before := nextBatch(pending), len(tried)
			for _, waiting := range batch {
				tried[waiting.Item] = true
			}
			report := func(done, total int) {
				if progress != nil && now.store != nil {
					progress(before+done*len(batch)/total, before+len(pending))
				}
			}
			report(0, 1)
			items, err := e.runBatch(ctx, now, batch, blocked, report)
			if err != nil {
				return err
			}
			report(1, 1)
			results = append(results, items...)
			for _, item := range filter(items, (*Item).waits) {
				blocked[item.ID] = true
			}
			if len(withStatus(Done, items)) > 0 || slices.ContainsFunc(items, func(item *Item) bool { return item.prepared }) {
				if now.view, err = e.catalog.Fresh(context.WithoutCancel(ctx)); err != nil {
					return err
				}
			}
			if err := e.editQueue(func(queue *Queue) bool { return queue.record(now.view, items) }); err != nil {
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
func (e *Engine) runBatch(ctx context.Context, now moment, batch []Waiting, blocked map[string]bool, progress func(done, total int)) ([]*Item, error) {
	results := make([]*Item, len(batch))
	request := batch[0].Request
	request.Repin = nil
	request.OfferUndo = request.OfferUndo && time.Since(time.UnixMilli(batch[0].QueuedAt)) < UndoWindow
	for i, waiting := range batch {
		results[i] = &Item{ID: waiting.ID, Title: waiting.Title, Action: waiting.Action, Status: Planned, Queued: waiting.Item}
		switch {
		case now.store == nil:
			results[i].end(Queued, now.wait)
		case blocked[waiting.ID]:
			results[i].end(Queued, wording.New("queued-behind"))
		default:
			request.IDs, request.Repin = append(request.IDs, waiting.ID), append(request.Repin, waiting.Request.Repin...)
		}
	}
	if len(request.IDs) == 0 {
		return results, nil
	}
	items, err := e.plan(ctx, now.view, request, true)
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
			waiting.take(ctx, item)
		}
	}
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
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

// take makes a new plan's item the waiting one's, and refuses it unless it is what the user agreed to.
func (w Waiting) take(ctx context.Context, item *Item) {
	item.Queued = w.Item
	for _, next := range item.Then {
		next.Queued = w.Item
	}
	if item.Status == Planned {
		item.standOn(ctx, w.agreed(item))
	}
	if item.Status == Planned {
		item.Refuse(w.guardUnproven(item))
	}
	// An item of the first release has only this to say what was planned.
	if item.Action != w.Action {
		item.Refuse(wording.New("lapsed-plan"))
	}
	if w.Begun && item.Status == Skipped && (item.Why.Code == "entry-not-found" || item.Why.Code == "not-found") {
		item.Satisfied, item.Why = true, nil
	}
	if item.Title == "" {
		item.Title = w.Title
	}
}

// waits says that an item belongs in the queue. One that has begun waits in the journal instead.
func (i *Item) waits() bool { return i.Status == Queued && !i.journaled }

// record takes the items that have a result out of the queue. One that was cancelled meanwhile needs no notice.
func (q *Queue) record(view *catalog.View, results []*Item) (changed bool) {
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
			q.Notices = append(q.Notices, Notice{result.ID, result.Title, result.Action, time.Now().UnixMilli(), *result.Why})
		}
	}
	changed = changed || len(left) < len(q.Items)
	q.Items = left
	return changed
}

// followFlags keeps a later item from lapsing over what an earlier one did.
func (b *Basis) followFlags(c *catalog.Conversation) {
	if b == nil {
		return
	}
	if b.Archived != nil {
		b.Archived = &c.Archived
	}
	for mark, has := range map[Mark]bool{markUnarchived: !c.Archived, markPinned: c.Pinned} {
		if b.Marks[mark] != nil {
			b.Marks[mark][c.ID] = has
		}
	}
}
