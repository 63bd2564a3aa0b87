package catalog

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"dsh-keeper/backend/internal/dsh/layout"
	"dsh-keeper/backend/internal/dsh/registry"
	"dsh-keeper/backend/internal/dsh/sessionlog"
	"dsh-keeper/backend/internal/fsx"
	"dsh-keeper/backend/internal/store/state"
	"dsh-keeper/backend/internal/system/host"
)

// View is a home at one moment. It never changes, and may be shared.
type View struct {
	Home      layout.Home
	MarkFiles state.MarkFiles
	Host      host.Status
	Tree
	Stores
	// Conversations are all of them, the latest first.
	Conversations []*Conversation
	// UnreadMarked are the starred and locked ones whose files could not be opened, so that their kin are not known.
	UnreadMarked []*Conversation

	// Compressed says how DSH stores logs here.
	Compressed bool
	// Upgraded says that DSH 0.2 has written here, and so will migrate the older logs.
	Upgraded bool

	byID      map[string]*Conversation
	summaries *summaries
}

// Find gives the conversation with exactly this id, or nil.
func (v *View) Find(id string) *Conversation { return v.byID[id] }

// Summary reads a conversation's whole log, or what is new in it.
func (v *View) Summary(ctx context.Context, c *Conversation) (sessionlog.Summary, error) {
	return v.summaries.of(ctx, c.Folder, false)
}

// HasEncodingOf says whether a log is stored as DSH expects here. It does not start with one in the other encoding.
func (v *View) HasEncodingOf(folder *Folder) bool {
	return folder.OnlyCopy || folder.Name.Compressed == v.Compressed
}

// MayBeResident says whether a running DSH may have in memory what was last written at this time.
func (v *View) MayBeResident(dir string, writtenAt int64) bool {
	if _, resident := v.Host.Resident(host.IDOf(dir)); resident || v.Host.Bridge != nil {
		return resident
	}
	since := v.Host.Since()
	return v.Host.Held[dir] || !since.IsZero() && writtenAt >= since.UnixMilli()
}

// arrange does not need to know whether DSH runs.
func (v *View) arrange() {
	v.Compressed = storesCompressed(v.Home, v.Folders)
	v.Upgraded = v.hasCurrentFormat()
	v.gather()
	v.link()
	v.group()
}

func (v *View) describeAndSort(ctx context.Context, progress func(done, total int)) error {
	if err := v.describe(ctx, progress); err != nil {
		return err
	}
	slices.SortFunc(v.Conversations, func(a, b *Conversation) int {
		return cmp.Or(cmp.Compare(b.LastActivityAt(), a.LastActivityAt()), cmp.Compare(a.ID, b.ID))
	})
	return nil
}

// gather makes one conversation of each id.
func (v *View) gather() {
	v.byID = make(map[string]*Conversation, len(v.Folders))
	v.Conversations = make([]*Conversation, 0, len(v.Folders))
	laterDSH := false
	for _, folder := range v.Folders {
		if folder.Log == "" && folder.Fault == nil {
			continue
		}
		laterDSH = laterDSH || folder.Header.Version > 0 && !folder.OnlyCopy
		c := v.byID[folder.ID()]
		switch {
		case c == nil:
			c = &Conversation{Folder: folder, ID: folder.ID()}
			v.byID[c.ID], v.Conversations = c, append(v.Conversations, c)
		case c.Fault != nil && folder.Fault == nil, c.OnlyCopy && !folder.OnlyCopy:
			c.Folder, c.Copies = folder, append(c.Copies, c.Folder)
		default:
			c.Copies = append(c.Copies, folder)
		}
	}
	for _, c := range v.Conversations {
		c.Problem = c.problem(laterDSH)
	}
}

func (c *Conversation) problem(laterDSH bool) *sessionlog.Fault {
	if len(c.Copies) > 0 {
		// DSH passes over a log with no header or under another name, so only two that it reads clash.
		clash := slices.IndexFunc(c.Copies, func(other *Folder) bool { return other.Header.ID != "" && !other.OnlyCopy })
		return &sessionlog.Fault{
			Why:      sessionlog.ErrDuplicate.New("path", c.Dir, "other", c.Copies[max(clash, 0)].Dir),
			StopsDSH: clash >= 0 || c.Fault != nil && c.Fault.StopsDSH,
		}
	}
	// DSH 0.1 does not look at names with a version, so there such a log is only missing from the list.
	if c.Fault != nil && errors.Is(c.Fault.Why, sessionlog.ErrWrongVersion) && !laterDSH {
		return &sessionlog.Fault{Why: c.Fault.Why}
	}
	return c.Fault
}

func (v *View) link() {
	for _, c := range v.Conversations {
		if owner := v.byID[c.Header.Parent]; c.IsSubagent() && owner != nil {
			c.owner, owner.subagents = owner, append(owner.subagents, c)
		}
	}
}

// group adds what the registry and the marks say.
func (v *View) group() {
	resolved := map[string]string{"": ""}
	for _, c := range v.Conversations {
		cwd := c.Header.Cwd
		if _, known := resolved[cwd]; !known {
			resolved[cwd], _ = fsx.RealPath(cwd)
		}
		c.RealCwd, c.Locked, c.Labels = resolved[cwd], v.Marks.Locked(c.ID), v.Marks.Labels(c.ID)
		c.FavoritedAt, c.Favorite = v.Marks.Favorite(c.ID)
		if (c.Favorite || c.Locked) && c.Fault != nil && c.Fault.Unreadable {
			v.UnreadMarked = append(v.UnreadMarked, c)
		}
	}
	each := func(ids []string, mark func(*Conversation)) {
		for _, id := range ids {
			if c := v.byID[id]; c != nil {
				mark(c)
			}
		}
	}
	each(v.Registry.Archived, func(c *Conversation) { c.Archived = true })
	each(v.Registry.Pinned, func(c *Conversation) { c.Pinned = true })
	for _, workspace := range v.Registry.Workspaces {
		each(workspace.SessionIDs, func(c *Conversation) {
			if c.belongsTo(workspace) {
				c.Workspace = workspace
			}
		})
	}
}

// belongsTo judges a conversation that the workspace lists. One whose folder is gone, or unknown, stays a member.
func (c *Conversation) belongsTo(workspace *registry.Workspace) bool {
	if c.RealCwd != "" {
		return c.RealCwd == workspace.Path
	}
	return c.Header.ID == "" || c.Header.Cwd != "" && (c.Header.Cwd == workspace.Path || !fsx.Exists(workspace.Path))
}
