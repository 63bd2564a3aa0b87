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

const (
	action                  = "rename"
	errRenamed wording.Kind = "lapsed-renamed"
)

// Request gives conversations a title, which DSH then no longer replaces with one of its own.
type Request struct {
	change.Selection
	Title string `json:"title,omitempty"`
	// Undoes is the title that an Undo takes back. It leaves any other.
	Undoes string `json:"undoes,omitempty"`
	// Unqueues says that, while that title still waits, taking it out of the queue is all there is to undo.
	Unqueues bool `json:"unqueues,omitempty"`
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
	if back, _ := items[0].Details.(Request); back.Title != "" {
		back.IDs, back.Undoes = []string{items[0].ID}, items[0].Title
		return &back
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
	// In the queue, the basis does this job.
	if request.Title = event.CutTitle(whole); current.Unattended {
		request.Undoes = ""
	}
	items := current.Select(action, request.IDs, nil)
	for _, item := range items {
		if item.Conversation == nil || item.Refuse(guard(current, item.Conversation)) {
			continue
		}
		if planOne(ctx, current, item, request); item.Status == change.Planned && request.Title != whole {
			item.Why = wording.New("rename-cut", "limit", strconv.Itoa(event.MaxTitleBytes), "title", request.Title)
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

// planOne leaves in the item's Details the Request that an Undo starts from.
func planOne(ctx context.Context, current *change.State, item *change.Item, request Request) {
	c := item.Conversation
	queue, err := current.Queue()
	if item.Refuse(err) {
		return
	}
	waiting, last := queue.Find(action, c.ID), c.Title
	if waiting != nil {
		last = waiting.Title
	}
	item.Details = Request{Title: last, Unqueues: waiting == nil}
	isUndo := request.Undoes != ""
	switch {
	case isUndo && last != request.Undoes && last != request.Title:
		item.Skip(errRenamed.New())
	case request.Title == c.Title, isUndo && request.Unqueues && waiting != nil:
		item.Satisfy(wording.New("rename-same")).Reverses = action
	default:
		step, err := stepFor(ctx, current, c, request.Title)
		if err == nil && isUndo && waiting != nil && waiting.Basis != nil && waiting.Basis.Title != step.Replaces {
			err = errRenamed.New()
		}
		if !item.Refuse(err) {
			item.Title, item.Holds = step.Title, []change.Hold{{ID: c.ID, Dir: step.Dir, Format: c.Format()}}
			item.Set(step)
		}
	}
}

func stepFor(ctx context.Context, current *change.State, c *catalog.Conversation, title string) (*change.Retitle, error) {
	log, end, err := surface.Read(ctx, c.Log)
	if err != nil {
		return nil, err
	}
	step := &change.Retitle{ID: c.ID, Dir: current.Relative(c.Dir), Title: title}
	if log.Title.Pinned {
		step.Replaces = log.Title.Text
	}
	switch {
	case current.Host.Bridge != nil:
		// A connected DSH judges the log itself, and may know events that Keeper does not.
		return step, nil
	case current.Host.Stopped && end.Torn:
		return nil, wording.New("rewind-torn")
	}
	return step, log.Refusal(false)
}
