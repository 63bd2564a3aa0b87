// Package archive plans archiving and unarchiving.
package archive

import (
	"cmp"
	"context"
	"time"

	"dsh-keeper/backend/internal/catalog"
	"dsh-keeper/backend/internal/change"
	"dsh-keeper/backend/internal/dsh/registry"
	"dsh-keeper/backend/internal/fsx"
	"dsh-keeper/backend/internal/wording"
)

// Request archives conversations.
type Request struct {
	change.Selection
	// IdleMs admits only what is idle for longer. With no IDs it selects all of that.
	IdleMs int64 `json:"idleMs,omitempty"`
	// WithSnapshots recycles their snapshots afterwards. OfferUndo keeps those in Keeper's bin while an Undo is offered.
	WithSnapshots bool `json:"withSnapshots,omitempty"`
	OfferUndo     bool `json:"offerUndo,omitempty"`
	// RemoveWorktrees lets a running DSH remove the git worktree of what is archived by id, as the preview says.
	// Without it the worktree stays, and with OfferUndo the conversation is skipped so that the user can be asked.
	RemoveWorktrees bool `json:"removeWorktrees,omitempty"`
}

// Action implements change.Request.
func (Request) Action() string { return change.Archive }

// ToQueue keeps the worktree, because nobody will be there to be warned.
func (r *Request) ToQueue(string) { r.RemoveWorktrees = false }

// FromQueue ends an offer of an Undo that has expired meanwhile.
func (r *Request) FromQueue(_ []change.Request, waited time.Duration) {
	r.OfferUndo = r.OfferUndo && waited < change.UndoWindow
}

// Planner is handed what it needs of other capabilities.
type Planner struct {
	// RemoveSnapshots plans taking a conversation's snapshots away, to wait for an Undo or not.
	RemoveSnapshots func(current *change.State, c *catalog.Conversation, waitForUndo bool) *change.Item
	// ReturnSnapshots plans bringing back those of a conversation's snapshots that wait for an Undo.
	ReturnSnapshots func(ctx context.Context, current *change.State, c *catalog.Conversation) []*change.Item
}

// Archive declares the action.
func (p Planner) Archive() change.Action {
	return change.Action{
		Request: &Request{}, Plan: change.Typed(p.archive),
		Traits: change.Traits{Concerns: change.Concerns{Input: true, Marks: []change.Mark{change.MarkPinned}}, KeepsLogs: true},
		Undo: func(items []*change.Item) change.Request {
			undo := &UnarchiveRequest{}
			if undo.IDs, undo.Repin = reversible(items); len(undo.IDs) == 0 {
				return nil
			}
			return undo
		},
	}
}

// reversible gives the ids of the items that an Undo can reverse, and those of them that were pinned.
func reversible(items []*change.Item) (ids, pinned []string) {
	for _, item := range items {
		if item.Worktree == "" && (item.Status == change.Done || item.Status == change.Queued) {
			if ids = append(ids, item.ID); item.Conversation.Pinned {
				pinned = append(pinned, item.ID)
			}
		}
	}
	return ids, pinned
}

// archive takes the named conversations, or else the idle candidates that are not favourites.
func (p Planner) archive(ctx context.Context, current *change.State, request Request) ([]*change.Item, error) {
	items := current.Select(request.Action(), request.IDs, func(c *catalog.Conversation) bool {
		return request.IdleMs > 0 && c.IsCandidate() && !c.Favorite && current.GuardIdle(ctx, c, request.IdleMs) == nil
	})
	for _, item := range items {
		c := item.Conversation
		if c == nil || item.Refuse(current.GuardRegistry()) {
			continue
		}
		if request.IdleMs > 0 {
			item.Concerns = change.ChosenByRule
		}
		if c.Archived {
			item.Satisfy(wording.New("already-archived")).Reverses = change.Unarchive
			continue
		}
		if Plan(ctx, current, item); item.Refuse(guardBatch(ctx, current, c, request)) {
			continue
		}
		worktree := worktreeAtStake(ctx, current, c)
		if worktree != "" && request.OfferUndo && !request.RemoveWorktrees && !current.Unattended {
			item.Skip(wording.New("worktree-unasked", "path", worktree)).NeedsConsent = true
			continue
		}
		if request.WithSnapshots {
			p.addSnapshots(current, item, request.OfferUndo)
		}
		if worktree != "" && request.RemoveWorktrees {
			item.Remark(wording.New("worktree-forfeited", "path", worktree))
			item.Worktree, item.RemovesWorktree = worktree, true
			change.StepOf[change.Edits](item)[0].Announced = true
		}
	}
	return items, nil
}

// Plan makes an item archive its conversation, unless a guard refuses. A worktree stays.
func Plan(ctx context.Context, current *change.State, item *change.Item) {
	c := item.Conversation
	if c.IsSubagent() {
		item.Skip(wording.New("archive-subagent"))
	}
	if item.Refuse(current.GuardArchive(c)) {
		return
	}
	// One that is not on this disk may be on a machine that DSH works on.
	if worktree, err := current.Worktree(ctx, c); !item.Refuse(err) {
		item.Set(change.Edits{{Op: registry.Archive, ID: c.ID, Announced: worktree == ""}})
	}
}

// worktreeAtStake gives none unless the archive would go through DSH at once. No other one removes anything.
func worktreeAtStake(ctx context.Context, current *change.State, c *catalog.Conversation) string {
	path, _ := current.Worktree(ctx, c)
	if path == "" || current.Host.Bridge == nil || fsx.IsAbsent(path) {
		return ""
	}
	return path
}

// guardBatch holds a request with a threshold to the rules of batch archive, also when it is planned again later.
func guardBatch(ctx context.Context, current *change.State, c *catalog.Conversation, request Request) error {
	switch {
	case request.IdleMs == 0:
		return nil
	case c.Pinned:
		return wording.New("archive-pinned")
	case len(request.IDs) == 0 && current.Marks.FavoritesErr != nil:
		return current.Marks.FavoritesErr
	}
	return cmp.Or(current.GuardIdle(ctx, c, request.IdleMs), current.GuardWorktree(ctx, c))
}

func (p Planner) addSnapshots(current *change.State, item *change.Item, waitForUndo bool) {
	for _, member := range item.Conversation.Family() {
		if !member.HasSnapshots {
			continue
		}
		if next := p.RemoveSnapshots(current, member, waitForUndo); next.Status == change.Planned {
			item.Then, item.Bytes = append(item.Then, next), item.Bytes+next.Bytes
		} else {
			item.Why = wording.New("snapshots-kept").Because(next.Why)
		}
	}
}
