// Package remove plans deleting conversations, their snapshots, and the entries of Keeper's bin.
package remove

import (
	"context"
	"slices"
	"strconv"

	"dsh-keeper/backend/internal/capability/rollback"
	"dsh-keeper/backend/internal/catalog"
	"dsh-keeper/backend/internal/change"
	"dsh-keeper/backend/internal/dsh/registry"
	"dsh-keeper/backend/internal/fsx"
	"dsh-keeper/backend/internal/store/bin"
	"dsh-keeper/backend/internal/wording"
)

// Request deletes conversations with their subagents.
type Request struct {
	change.Selection
	// IdleMs admits only what is idle for longer. With no IDs it selects all of that.
	IdleMs int64 `json:"idleMs,omitempty"`
	// Archived admits only archived conversations. With no IDs it selects all of them.
	Archived bool `json:"archived,omitempty"`
	change.Destination
	change.Ticks
}

// Action implements change.Request.
func (Request) Action() string { return change.Delete }

// Delete declares the action.
var Delete = change.Action{Request: &Request{}, Plan: change.Typed(conversations), Traits: change.Traits{
	Concerns: change.Concerns{
		Input: true, Files: true, Marks: []change.Mark{change.MarkFavorite, change.MarkLocked, change.MarkUnarchived, change.MarkPinned},
	},
	Deletes: true, RemovesEmptiedFolders: true,
}}

// conversations takes the named conversations, or else the archived ones that are not favourites.
func conversations(ctx context.Context, current *change.State, request Request) ([]*change.Item, error) {
	items := current.Select(request.Action(), request.IDs, func(c *catalog.Conversation) bool {
		return request.Archived && c.Archived && c.IsListed() && !c.Favorite && current.GuardIdle(ctx, c, request.IdleMs) == nil
	})
	planned := map[*catalog.Conversation]*change.Item{}
	for _, item := range items {
		c := item.Conversation
		if c == nil {
			item.Satisfied = current.ListErr == nil
			continue
		}
		item.Refuse(current.SettingsErr, current.GuardDelete(c))
		if request.Archived && !c.Archived {
			item.Refuse(wording.New("delete-not-archived"))
		}
		if !item.Refuse(current.GuardIdle(ctx, c, request.IdleMs)) {
			planned[c] = item
		}
	}
	limit, taken := current.Settings.MaxDeletePerRequest, 0
	for _, item := range items {
		if item.Status != change.Planned || nest(item, planned) {
			continue
		}
		if taken == limit {
			item.Skip(wording.New("over-limit", "limit", strconv.Itoa(limit)))
		} else if Plan(current, item, request.Where()); item.Status == change.Planned {
			taken++
		}
	}
	if request.WithFiles {
		addFiles(ctx, current, items, request.Ticks)
	}
	return items, nil
}

// addFiles offers the files that the conversations wrote.
func addFiles(ctx context.Context, current *change.State, items []*change.Item, ticks change.Ticks) {
	taken := map[string]bool{}
	for _, item := range items {
		if item.Status != change.Planned || item.Within != nil {
			continue
		}
		written, err := rollback.WrittenWithFolders(ctx, current, item.Conversation)
		if err != nil {
			item.Skip(wording.New("written-unknown").Because(err))
			continue
		}
		// From the inside out, so that a folder comes after what is in it.
		for _, file := range slices.Backward(written) {
			addFile(item, file, ticks, taken)
		}
		slices.Reverse(item.Files)
	}
}

func addFile(item *change.Item, written change.Written, ticks change.Ticks, taken map[string]bool) {
	file, root := written.Offer(ticks), item.Conversation.RealCwd
	step := change.FileStep{Path: file.Path, Root: root, Expect: file.Seen}
	_, isLink := change.LinkTarget(file.Seen)
	isFolder := file.Seen == change.SeenFolder
	if step.Exact = isLink || isFolder; isFolder && !fsx.IsEmpty(file.Path) {
		// It has no line, and goes with its files.
		if !taken[file.Path] && change.Empties(file.Path, func(path string) bool { return taken[path] }) {
			taken[file.Path] = true
			item.AddFiles(step)
		}
		return
	}
	item.Files = append(item.Files, file)
	if err := fsx.Confine(root, file.Path); err != nil && !isLink {
		file.Withhold(err)
	}
	// Of two conversations that wrote it, the first takes it along.
	if file.Status == change.Planned && !taken[file.Path] {
		if taken[file.Path] = true; !step.Exact {
			item.Bytes += fsx.StampOf(file.Path).Size
		}
		item.AddFiles(step)
	}
}

// nest leaves a subagent to the outermost of its owners that is deleted too.
func nest(item *change.Item, planned map[*catalog.Conversation]*change.Item) bool {
	for _, owner := range slices.Backward(item.Conversation.Owners()) {
		if outer := planned[owner]; outer != nil && outer.Within == nil {
			item.Within = outer
			delete(planned, item.Conversation)
			return true
		}
	}
	return false
}

// Plan makes an item delete its conversation with its subagents, unless a guard refuses.
func Plan(current *change.State, item *change.Item, to string) {
	c := item.Conversation
	if item.Refuse(current.GuardDelete(c)) {
		return
	}
	pack, uncached := (*change.Pack)(current.ManifestOf(bin.Conversation, c)), change.DropCache{}
	for _, member := range c.Family() {
		for _, folder := range member.Folders() {
			if item.Refuse(current.GuardPath(folder.Dir)) {
				return
			}
			dir := current.Relative(folder.Dir)
			item.Holds = append(item.Holds, change.Hold{ID: member.ID, Dir: dir, Format: folder.Format()})
			pack.Parts = append(pack.Parts, bin.Part{Origin: dir, ID: member.ID})
		}
		pack.Members = append(pack.Members, current.MemberOf(member))
		item.AddEdits(registry.Edit{Op: registry.Forget, ID: member.ID})
		uncached.IDs = append(uncached.IDs, member.ID)
	}
	item.Set(pack, uncached, change.Dispose(to))
	item.Bytes, item.Subagents = c.Frees(), len(pack.Members)-1
	if current.CacheErr != nil {
		item.Why = wording.New("cache-not-cleaned").Because(current.CacheErr)
	}
}
