// Package remove plans deleting conversations, their snapshots, and the entries of Keeper's bin.
package remove

import (
	"context"
	"slices"
	"strconv"

	"dsh-keeper/backend/internal/catalog"
	"dsh-keeper/backend/internal/change"
	"dsh-keeper/backend/internal/dsh/registry"
	"dsh-keeper/backend/internal/store/bin"
	"dsh-keeper/backend/internal/wording"
)

// Conversations takes the named conversations, or else the archived ones that are not favourites.
func Conversations(ctx context.Context, scene *change.Scene, request change.Request) ([]*change.Item, error) {
	items := scene.Select(request, func(c *catalog.Conversation) bool {
		return request.Archived && c.Archived && c.IsListed() && !c.Favorite && scene.GuardIdle(ctx, c, request) == nil
	})
	planned := map[*catalog.Conversation]*change.Item{}
	for _, item := range items {
		c := item.Conversation
		if c == nil {
			item.Satisfied = scene.ListErr == nil
			continue
		}
		item.Refuse(scene.SettingsErr, scene.GuardDelete(c))
		if request.Archived && !c.Archived {
			item.Refuse(wording.New("delete-not-archived"))
		}
		if !item.Refuse(scene.GuardIdle(ctx, c, request)) {
			planned[c] = item
		}
	}
	limit, taken := scene.Settings.MaxDeletePerRequest, 0
	for _, item := range items {
		if item.Status != change.Planned || nest(item, planned) {
			continue
		}
		if taken == limit {
			item.Skip(wording.New("over-limit", "limit", strconv.Itoa(limit)))
		} else if Plan(scene, item, request.To); item.Status == change.Planned {
			taken++
		}
	}
	return items, nil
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
func Plan(scene *change.Scene, item *change.Item, to string) {
	c := item.Conversation
	if item.Refuse(scene.GuardDelete(c)) {
		return
	}
	steps := change.Steps{Pack: scene.ManifestOf(bin.Conversation, c), To: to}
	for _, member := range c.Family() {
		for _, folder := range member.Folders() {
			if item.Refuse(scene.GuardPath(folder.Dir)) {
				return
			}
			dir := scene.Relative(folder.Dir)
			steps.Holds = append(steps.Holds, change.Hold{ID: member.ID, Dir: dir, Format: folder.Format()})
			steps.Pack.Parts = append(steps.Pack.Parts, bin.Part{Origin: dir, ID: member.ID})
		}
		steps.Pack.Members = append(steps.Pack.Members, scene.MemberOf(member))
		steps.Edits = append(steps.Edits, registry.Edit{Op: registry.Forget, ID: member.ID})
		steps.DropCache = append(steps.DropCache, member.ID)
	}
	item.Steps, item.Bytes, item.Subagents = steps, Frees(c), len(steps.Pack.Members)-1
	if scene.CacheErr != nil {
		item.Why = wording.New("cache-not-cleaned").Because(scene.CacheErr)
	}
}

// Frees is the space that deleting a conversation gives back.
func Frees(c *catalog.Conversation) (bytes int64) {
	for _, member := range c.Family() {
		for _, folder := range member.Folders() {
			bytes += folder.Usage.Bytes
		}
	}
	return bytes
}
