package catalog

import (
	"cmp"
	"path/filepath"
	"slices"
	"time"

	"dsh-keeper/backend/internal/dsh/registry"
	"dsh-keeper/backend/internal/dsh/sessionlog"
	"dsh-keeper/backend/internal/jsonx"
	"dsh-keeper/backend/internal/store/label"
	"dsh-keeper/backend/internal/store/snapshot"
)

// Conversation is all that a list or a plan needs to know of one conversation.
type Conversation struct {
	*Folder
	ID    string
	Title string
	// Copies are other folders with the same id.
	Copies []*Folder
	// Problem is what is wrong with it, or nil.
	Problem *sessionlog.Fault

	// Workspace is the one that it is a member of, or nil.
	Workspace *registry.Workspace
	// RealCwd is its folder with links resolved, and empty when that folder is gone.
	RealCwd string

	Archived, Pinned, Favorite, Locked bool
	FavoritedAt                        int64
	Labels                             label.Labels

	Blank bool
	// InSidebar says that DSH gives it a row unless it is archived. DSH knows of blankness only through its cache.
	InSidebar bool
	// LastPromptAt is the time of the last message from DSH's own input box, or 0. DSH's cache knows of no other.
	LastPromptAt int64
	// ActiveAt is the time of the last human input or goal, or 0. Unless that is recent, it may be early by an hour.
	ActiveAt int64
	// Running says that DSH is working in it. With no bridge to say so, a DSH which runs now left a turn open in it.
	Running bool
	// Doing is what a bridge says of that work: turn, subagent, job or schedule.
	Doing []string

	owner     *Conversation
	subagents []*Conversation
}

// IsSubagent tells a subagent from a conversation or fork.
func (c *Conversation) IsSubagent() bool { return c.Header.Origin == sessionlog.OriginSubagent }

// IsStoppable says that a bridge reports a turn in it, or in one of its subagents.
func (c *Conversation) IsStoppable() bool {
	return slices.Contains(c.Doing, "turn") || slices.Contains(c.Doing, "subagent")
}

// IsFork says that it began as a copy of another conversation, which DSH 0.2 may not name.
func (c *Conversation) IsFork() bool {
	return c.Header.Origin == "" && (c.Header.IsSeeded || c.Header.Parent != "")
}

// IsOrphan says that it is a subagent which no conversation leads to: its parent is gone, or is its own subagent.
func (c *Conversation) IsOrphan() bool {
	return c.IsSubagent() && (c.owner == nil || c.Root().owner == c)
}

// IsListed says whether a list shows it unasked: DSH's sidebar could show it, it has a problem, or nothing else leads to it.
func (c *Conversation) IsListed() bool {
	return c.Problem != nil || c.IsOrphan() || !c.IsSubagent() && !c.Blank && c.Header.Cwd != ""
}

// LastActivityAt is the time that lists sort by, or 0.
func (c *Conversation) LastActivityAt() int64 { return max(c.Header.CreatedAt, c.ActiveAt) }

// IdleSince is the time of the last human input or goal, or 0. A subagent is in use as long as its owner is, and a
// fork is no older than itself, whatever it inherited.
func (c *Conversation) IdleSince() (since int64) {
	for _, kin := range append(c.Owners(), c) {
		if since = max(since, kin.ActiveAt); kin.IsFork() && kin.ActiveAt > 0 {
			since = max(since, kin.Header.CreatedAt)
		}
	}
	return since
}

// IdleOver says whether it has been idle for longer than this. An unknown age passes no threshold.
func (c *Conversation) IdleOver(threshold time.Duration, now time.Time) bool {
	since := c.IdleSince()
	return since > 0 && now.Sub(time.UnixMilli(since)) > threshold
}

// Snapshots is where its history-file folder is or would be.
func (c *Conversation) Snapshots() string { return filepath.Join(c.Dir, snapshot.FolderName) }

// Folders are its folder and the copies.
func (c *Conversation) Folders() []*Folder { return append([]*Folder{c.Folder}, c.Copies...) }

// Family is the conversation, then its subagents and theirs.
func (c *Conversation) Family() []*Conversation {
	family := []*Conversation{c}
	for i := 0; i < len(family); i++ {
		for _, subagent := range family[i].subagents {
			// Each has one owner, so a cycle in damaged headers can only lead back to the start.
			if subagent != c {
				family = append(family, subagent)
			}
		}
	}
	return family
}

// Owners are the conversation that started this subagent, then the one that started that, and so on.
func (c *Conversation) Owners() []*Conversation {
	var owners []*Conversation
	for owner := c.owner; owner != nil && owner != c && !slices.Contains(owners, owner); owner = owner.owner {
		owners = append(owners, owner)
	}
	return owners
}

// Kin finds the first that matches among its Family and Owners. Protection runs both ways.
func (c *Conversation) Kin(matches func(*Conversation) bool) *Conversation {
	kin := append(c.Family(), c.Owners()...)
	if at := slices.IndexFunc(kin, matches); at >= 0 {
		return kin[at]
	}
	return nil
}

// Label names it in a sentence.
func (c *Conversation) Label() string { return cmp.Or(c.Title, c.ID) }

// IsProtected says whether it or any of its kin is a favourite.
func (c *Conversation) IsProtected() bool {
	return c.Kin(func(kin *Conversation) bool { return kin.Favorite }) != nil
}

// Root is the conversation that a subagent works for in the end. Any other is its own.
func (c *Conversation) Root() *Conversation {
	if owners := c.Owners(); len(owners) > 0 {
		return owners[len(owners)-1]
	}
	return c
}

// WorkspaceTitle is nil for a conversation that belongs to none.
func (c *Conversation) WorkspaceTitle() *string {
	if c.Workspace == nil {
		return nil
	}
	return jsonx.OrNull(c.Workspace.Title)
}

// IsCandidate says whether batch archive offers a conversation once it has been idle for long enough.
func (c *Conversation) IsCandidate() bool {
	return !c.Archived && !c.Pinned && !c.Blank && !c.IsSubagent() && c.Header.Cwd != "" && !c.TooNew() &&
		c.Kin(func(kin *Conversation) bool { return kin.Running }) == nil
}

// Frees is the space that deleting a conversation gives back.
func (c *Conversation) Frees() (bytes int64) {
	for _, member := range c.Family() {
		for _, folder := range member.Folders() {
			bytes += folder.Usage.Bytes
		}
	}
	return bytes
}
