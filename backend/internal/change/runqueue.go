package change

import (
	"context"
	"slices"
	"time"

	"dsh-keeper/backend/internal/catalog"
	"dsh-keeper/backend/internal/wording"
)

// RunQueue settles the journal, then runs the queue in order for as long as DSH's state allows.
// It returns a result for every item, those that still wait included.
func (e *Engine) RunQueue(ctx context.Context, progress func(done, total int)) (results []*Item, err error) {
	err = e.Locked(ctx, func() error {
		queue, err := readQueue(e.home)
		if err != nil {
			return err
		}
		now, err := e.look(ctx, "")
		if err != nil {
			return err
		}
		results = now.settled
		pending, blocked := slices.Clone(queue.Items), map[string]bool{}
		for len(pending) > 0 && ctx.Err() == nil {
			batch := nextBatch(pending)
			pending = pending[len(batch):]
			if now.store != nil && queue.begin(batch) {
				// Without it, a crash costs only a needless notice.
				_ = queue.save(e.home)
			}
			items, err := e.runBatch(ctx, now, batch, blocked, progress)
			if err != nil {
				return err
			}
			results = append(results, items...)
			if !queue.record(batch, items, blocked) {
				continue
			}
			if now.view, err = e.catalog.Fresh(context.WithoutCancel(ctx)); err != nil {
				return err
			}
			queue.rebase(now.view, items)
			if err := queue.save(e.home); err != nil {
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

// begin marks the queue's own copy of a batch that could not tell by itself that it is done, and says if that is news.
func (q *Queue) begin(batch []Waiting) (changed bool) {
	if action := batch[0].Action; action != Restore && action != Relink {
		return false
	}
	for i, waiting := range q.Items {
		if waiting.Batch == batch[0].Batch && !waiting.Begun {
			q.Items[i].Begun, changed = true, true
		}
	}
	return changed
}

// runBatch gives one result for each waiting item, in the same order.
func (e *Engine) runBatch(ctx context.Context, now moment, batch []Waiting, blocked map[string]bool, progress func(done, total int)) ([]*Item, error) {
	results := make([]*Item, len(batch))
	request := batch[0].Request
	request.Repin = nil
	for i, waiting := range batch {
		results[i] = &Item{ID: waiting.ID, Title: waiting.Title, Action: waiting.Action, Status: Planned}
		switch {
		case now.store == nil:
			results[i].end(Queued, now.wait)
		case blocked[waiting.ID]:
			results[i].end(Queued, wording.New("queued-behind"))
		case !results[i].Refuse(waiting.lapse(ctx, now.view)):
			request.IDs, request.Repin = append(request.IDs, waiting.ID), append(request.Repin, waiting.Request.Repin...)
		}
	}
	if len(request.IDs) == 0 {
		return results, nil
	}
	items, err := e.plan(ctx, now.view, request)
	if ctx.Err() != nil {
		return nil, ctx.Err()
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
			if results[i] = item; item.Action != waiting.Action {
				item.Refuse(wording.New("lapsed-advice"))
			}
			if waiting.Begun && item.Status == Skipped && (item.Why.Code == "entry-not-found" || item.Why.Code == "not-found") {
				item.Satisfied, item.Why = true, nil
			}
			if item.Title == "" {
				item.Title = waiting.Title
			}
		}
	}
	e.carryOut(ctx, now, items, progress)
	for _, item := range items {
		if item.Satisfied {
			item.Status = Done
		} else if item.Status == Skipped && item.Why.Code == "cancelled" {
			item.Status = Queued
		}
	}
	shareResults(items)
	return results, nil
}

// lapse says why the user's wish may no longer hold, or is nil.
func (w Waiting) lapse(ctx context.Context, view *catalog.View) error {
	c := view.Find(w.ID)
	if c == nil || w.Basis == nil {
		return nil
	}
	lastPromptAt := c.LastPromptAt
	// DSH may have been killed before its cache heard of the prompt.
	if c.Stamp.Size != w.Basis.LogBytes {
		summary, _ := view.Summary(ctx, c)
		lastPromptAt = max(lastPromptAt, summary.LastPromptAt)
	}
	alreadySo := w.Action == Archive && c.Archived || w.Action == Unarchive && !c.Archived
	switch {
	case lastPromptAt != w.Basis.LastPromptAt || w.hadInput(ctx, view, c):
		return wording.New("lapsed-prompt")
	case c.Archived != w.Basis.Archived && !alreadySo:
		return wording.New("lapsed-archived")
	}
	return nil
}

// hadInput sees what DSH counts as no prompt: input from elsewhere, a command, or a message to a subagent.
func (w Waiting) hadInput(ctx context.Context, view *catalog.View, c *catalog.Conversation) bool {
	return slices.ContainsFunc(c.Family(), func(member *catalog.Conversation) bool {
		if member.Log == "" || member.Stamp.Time().UnixMilli() < w.QueuedAt {
			return false
		}
		summary, _ := view.Summary(ctx, member)
		return summary.AskedAt > w.QueuedAt && summary.AskedAt <= time.Now().UnixMilli()
	})
}

// record takes the items that have a result out of the queue, and says whether there were any.
func (q *Queue) record(batch []Waiting, results []*Item, blocked map[string]bool) bool {
	over := map[string]bool{}
	for i, result := range results {
		if result.Status == Queued && !result.journaled {
			blocked[result.ID] = true
			continue
		}
		over[batch[i].Item] = true
		if result.Status == Skipped || result.Status == Failed {
			q.Notices = append(q.Notices, Notice{result.ID, result.Title, result.Action, time.Now().UnixMilli(), *result.Why})
		}
	}
	q.Items = filter(q.Items, func(waiting Waiting) bool { return !over[waiting.Item] })
	return len(over) > 0
}

// rebase keeps later items from lapsing over what an earlier one did.
func (q *Queue) rebase(view *catalog.View, results []*Item) {
	changed := map[string]bool{}
	for _, item := range withStatus(Done, results) {
		changed[item.ID] = true
	}
	for _, waiting := range q.Items {
		if c := view.Find(waiting.ID); changed[waiting.ID] && waiting.Basis != nil && c != nil {
			waiting.Basis.Archived = c.Archived
		}
	}
}
