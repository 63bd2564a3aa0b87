// Package archive plans archiving and unarchiving.
package archive

import (
	"cmp"
	"context"
	"slices"

	"dsh-keeper/backend/internal/catalog"
	"dsh-keeper/backend/internal/change"
	"dsh-keeper/backend/internal/dsh/registry"
	"dsh-keeper/backend/internal/fsx"
	"dsh-keeper/backend/internal/wording"
)

// Planner is handed what it needs of other capabilities.
type Planner struct {
	// RemoveSnapshots plans taking a conversation's snapshots away, to wait for an Undo or not.
	RemoveSnapshots func(scene *change.Scene, c *catalog.Conversation, waitForUndo bool) *change.Item
	// ReturnSnapshots plans bringing back those of a conversation's snapshots that wait for an Undo.
	ReturnSnapshots func(ctx context.Context, scene *change.Scene, c *catalog.Conversation) []*change.Item
}

// IsCandidate says whether batch archive offers a conversation once it has been idle for long enough.
func IsCandidate(c *catalog.Conversation) bool {
	return !c.Archived && !c.Pinned && !c.Blank && !c.IsSubagent() && c.Header.Cwd != "" && !c.TooNew() &&
		c.Kin(func(kin *catalog.Conversation) bool { return kin.Running }) == nil
}

// Archive takes the named conversations, or else the idle candidates that are not favourites.
func (p Planner) Archive(ctx context.Context, scene *change.Scene, request change.Request) ([]*change.Item, error) {
	items := scene.Select(request, func(c *catalog.Conversation) bool {
		return request.IdleMs > 0 && IsCandidate(c) && !c.Favorite && scene.GuardIdle(ctx, c, request) == nil
	})
	for _, item := range items {
		c := item.Conversation
		if c == nil || item.Refuse(scene.GuardRegistry()) {
			continue
		}
		if c.Archived {
			item.Satisfy(wording.New("already-archived")).Reverses = change.Unarchive
			continue
		}
		if Plan(ctx, scene, item); item.Refuse(guardBatch(ctx, scene, c, request)) {
			continue
		}
		worktree := worktreeAtStake(ctx, scene, c)
		if worktree != "" && request.OfferUndo && !request.RemoveWorktrees && !scene.Unattended {
			item.Skip(wording.New("worktree-unasked", "path", worktree))
			continue
		}
		if request.WithSnapshots {
			p.addSnapshots(scene, item, request.OfferUndo)
		}
		if worktree != "" && request.RemoveWorktrees {
			warning := wording.New("worktree-forfeited", "path", worktree)
			warning.Cause = item.Why
			item.Why, item.Forfeits, item.Steps.Edits[0].Announced = warning, worktree, true
		}
	}
	return items, nil
}

// Plan makes an item archive its conversation, unless a guard refuses. A worktree stays.
func Plan(ctx context.Context, scene *change.Scene, item *change.Item) {
	c := item.Conversation
	if c.IsSubagent() {
		item.Skip(wording.New("archive-subagent"))
	}
	if item.Refuse(scene.GuardRegistry(), scene.GuardQuiet(c)) {
		return
	}
	// One that is not on this disk may be on a machine that DSH works on.
	if worktree, err := scene.Worktree(ctx, c); !item.Refuse(err) {
		item.Steps.Edits = []registry.Edit{{Op: registry.Archive, ID: c.ID, Announced: worktree == ""}}
	}
}

// worktreeAtStake gives none unless the archive would go through DSH at once. No other one removes anything.
func worktreeAtStake(ctx context.Context, scene *change.Scene, c *catalog.Conversation) string {
	path, _ := scene.Worktree(ctx, c)
	if path == "" || scene.Host.Bridge == nil || fsx.IsAbsent(path) {
		return ""
	}
	return path
}

// guardBatch holds a request with a threshold to the rules of batch archive, also when it is planned again later.
func guardBatch(ctx context.Context, scene *change.Scene, c *catalog.Conversation, request change.Request) error {
	switch {
	case request.IdleMs == 0:
		return nil
	case c.Pinned:
		return wording.New("archive-pinned")
	case len(request.IDs) == 0 && scene.Marks.FavoritesErr != nil:
		return scene.Marks.FavoritesErr
	}
	return cmp.Or(scene.GuardIdle(ctx, c, request), scene.GuardWorktree(ctx, c))
}

func (p Planner) addSnapshots(scene *change.Scene, item *change.Item, waitForUndo bool) {
	for _, member := range item.Conversation.Family() {
		if !member.HasSnapshots {
			continue
		}
		if next := p.RemoveSnapshots(scene, member, waitForUndo); next.Status == change.Planned {
			item.Then, item.Bytes = append(item.Then, next), item.Bytes+next.Bytes
		} else {
			item.Why = wording.New("snapshots-kept").Because(next.Why)
		}
	}
}

// Unarchive takes the named conversations. It is also Archive's Undo, so it brings pins and waiting snapshots back.
func (p Planner) Unarchive(ctx context.Context, scene *change.Scene, request change.Request) ([]*change.Item, error) {
	items := scene.Select(request, func(*catalog.Conversation) bool { return false })
	for _, item := range items {
		c := item.Conversation
		if c == nil || item.Refuse(scene.GuardRegistry(), scene.GuardSettled(c.ID)) {
			continue
		}
		for _, member := range c.Family() {
			item.Then = append(item.Then, p.ReturnSnapshots(ctx, scene, member)...)
		}
		for _, next := range item.Then {
			item.Bytes += next.Bytes
		}
		switch {
		case c.Archived:
			item.Steps.Edits = []registry.Edit{{Op: registry.Unarchive, ID: c.ID}}
			if slices.Contains(request.Repin, c.ID) {
				item.Steps.Edits = append(item.Steps.Edits, registry.Edit{Op: registry.Pin, ID: c.ID})
			}
		case len(item.Then) > 0:
			item.Steps.AnyState = true
		default:
			item.Satisfy(wording.New("not-archived")).Reverses = change.Archive
		}
	}
	return items, nil
}
