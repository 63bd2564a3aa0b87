package archive

import (
	"context"
	"slices"
	"time"

	"dsh-keeper/backend/internal/change"
	"dsh-keeper/backend/internal/dsh/registry"
	"dsh-keeper/backend/internal/wording"
)

// UnarchiveRequest brings conversations back into DSH's sidebar.
type UnarchiveRequest struct {
	change.Selection
	// Repin lists the IDs that are pinned again.
	Repin []string `json:"repin,omitempty"`
}

// Action implements change.Request.
func (UnarchiveRequest) Action() string { return change.Unarchive }

// ToQueue keeps only this conversation's pin.
func (r *UnarchiveRequest) ToQueue(id string) {
	r.Repin = slices.DeleteFunc(slices.Clone(r.Repin), func(other string) bool { return other != id })
}

// FromQueue collects the pins again.
func (r *UnarchiveRequest) FromQueue(others []change.Request, _ time.Duration) {
	for _, other := range others {
		if share, ok := other.(*UnarchiveRequest); ok {
			r.Repin = append(r.Repin, share.Repin...)
		}
	}
}

// Unarchive declares the action. It cancels a queued delete, because the user's last wish is to keep the conversation.
func (p Planner) Unarchive() change.Action {
	return change.Action{
		Request: &UnarchiveRequest{}, Plan: change.Typed(p.unarchive),
		Traits: change.Traits{KeepsLogs: true, Overrules: &change.Overruled{Action: change.Delete, Why: wording.New("lapsed-archived")}},
		Undo: func(items []*change.Item) change.Request {
			undo := &Request{}
			if undo.IDs, _ = reversible(items); len(undo.IDs) == 0 {
				return nil
			}
			return undo
		},
	}
}

// unarchive takes the named conversations. It is also Archive's Undo, so it brings pins and waiting snapshots back.
func (p Planner) unarchive(ctx context.Context, current *change.State, request UnarchiveRequest) ([]*change.Item, error) {
	items := current.Select(request.Action(), request.IDs, nil)
	for _, item := range items {
		c := item.Conversation
		if c == nil || item.Refuse(current.GuardUnarchive(c)) {
			continue
		}
		for _, member := range c.Family() {
			item.Then = append(item.Then, p.ReturnSnapshots(ctx, current, member)...)
		}
		for _, next := range item.Then {
			item.Bytes += next.Bytes
		}
		switch {
		case c.Archived:
			item.Set(change.Edits{{Op: registry.Unarchive, ID: c.ID}})
			if slices.Contains(request.Repin, c.ID) {
				item.AddEdits(registry.Edit{Op: registry.Pin, ID: c.ID})
			}
		case len(item.Then) > 0:
			item.AnyState = true
		default:
			item.Satisfy(wording.New("not-archived")).Reverses = change.Archive
		}
	}
	return items, nil
}
