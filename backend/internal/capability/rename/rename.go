// Package rename plans giving a conversation a title, in DSH too.
package rename

import (
	"cmp"
	"context"
	"strconv"
	"unicode/utf8"

	"dsh-keeper/backend/internal/catalog"
	"dsh-keeper/backend/internal/change"
	"dsh-keeper/backend/internal/dsh/event"
	"dsh-keeper/backend/internal/dsh/surface"
	"dsh-keeper/backend/internal/wording"
)

const action = "rename"

// Request gives conversations a title, which DSH then no longer replaces with one of its own.
type Request struct {
	change.Selection
	Title string `json:"title"`
}

// Action implements change.Request.
func (Request) Action() string { return action }

// Rename declares the action. Only another title of the user's stops it: a conversation may go on meanwhile.
var Rename = change.Action{Request: &Request{}, Plan: change.Typed(plan), Traits: change.Traits{KeepsLogs: true, LastCounts: true}, Undo: undo}

// undo has none for a conversation that had no title, because DSH cannot take one away.
func undo(items []*change.Item) change.Request {
	if len(items) != 1 || items[0].Status != change.Done && items[0].Status != change.Queued {
		return nil
	}
	if earlier, _ := items[0].Details.(string); earlier != "" {
		return &Request{Selection: change.Selection{IDs: []string{items[0].ID}}, Title: earlier}
	}
	return nil
}

func plan(ctx context.Context, current *change.State, request Request) ([]*change.Item, error) {
	whole := event.CleanTitle(request.Title)
	switch {
	case !utf8.ValidString(whole):
		return nil, wording.New("label-not-text")
	case whole == "":
		return nil, wording.New("rename-empty")
	}
	title := event.CutTitle(whole)
	items := current.Select(action, request.IDs, func(*catalog.Conversation) bool { return false })
	for _, item := range items {
		if item.Conversation == nil || item.Refuse(guard(current, item.Conversation)) {
			continue
		}
		if planOne(ctx, current, item, title); item.Status == change.Planned && title != whole {
			item.Why = wording.New("rename-cut", "limit", strconv.Itoa(event.MaxTitleBytes), "title", title)
		}
	}
	return items, nil
}

func guard(current *change.State, c *catalog.Conversation) error {
	switch {
	case c.IsSubagent():
		return wording.New("rename-subagent")
	case c.Problem != nil:
		return c.Problem.Why
	}
	return cmp.Or(current.GuardStore(), current.GuardFinished(c.ID))
}

// planOne leaves in the item's Details the title that an Undo goes back to.
func planOne(ctx context.Context, current *change.State, item *change.Item, title string) {
	c := item.Conversation
	queue, err := current.Queue()
	if item.Details = c.Title; item.Refuse(err) {
		return
	}
	if waiting := queue.Find(action, c.ID); waiting != nil {
		item.Details = waiting.Title
	}
	if title == c.Title {
		item.Satisfy(wording.New("rename-same")).Reverses = action
		return
	}
	log, _, err := surface.Read(ctx, c.Log)
	// A connected DSH judges the log itself, and may know events that Keeper does not.
	if err == nil && current.Host.Bridge == nil {
		err = log.Refusal(false)
	}
	if item.Refuse(err) {
		return
	}
	step := &change.Retitle{ID: c.ID, Dir: current.Relative(c.Dir), Title: title}
	if log.Title.Pinned {
		step.Replaces = log.Title.Text
	}
	item.Title, item.Holds = title, []change.Hold{{ID: c.ID, Dir: step.Dir, Format: c.Format()}}
	item.Set(step)
}
