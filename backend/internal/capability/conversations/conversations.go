// Package conversations lists conversations, workspaces and snapshots, and resolves the ids that people type.
package conversations

import (
	"context"
	"slices"
	"time"

	"dsh-keeper/backend/internal/catalog"
	"dsh-keeper/backend/internal/change"
	"dsh-keeper/backend/internal/dsh/registry"
	"dsh-keeper/backend/internal/fsx"
	"dsh-keeper/backend/internal/jsonx"
	"dsh-keeper/backend/internal/wording"
)

// Service is handed what it needs of other capabilities.
type Service struct {
	*change.Engine
	Findings func(context.Context) ([]catalog.Finding, error)
	// Waits gives the kind of wait of each conversation that has one.
	Waits func(context.Context, *catalog.View) map[string]string
}

// Conversation is one row of every list.
type Conversation struct {
	ID    string  `json:"id"`
	Title *string `json:"title"`
	Cwd   *string `json:"cwd"`
	// Workspace is the registry's title, null when the conversation belongs to none.
	Workspace *string `json:"workspace"`
	Archived  bool    `json:"archived"`
	Pinned    bool    `json:"pinned"`
	Favorite  bool    `json:"favorite"`
	Locked    bool    `json:"locked"`
	Blank     bool    `json:"blank"`
	// Tags and Note are Keeper's own. DSH knows nothing of them.
	Tags []string `json:"tags"`
	Note *string  `json:"note"`
	// Origin is "subagent" for a subagent. A fork has none, and may have no Parent either.
	Origin *string `json:"origin"`
	Parent *string `json:"parent"`
	Fork   bool    `json:"fork"`
	// Orphan is a subagent whose parent is gone.
	Orphan bool `json:"orphan"`
	Format int  `json:"format"`
	// Bytes and Files cover the conversation's whole folder.
	Bytes          int64  `json:"bytes"`
	Files          int    `json:"files"`
	CreatedAt      *int64 `json:"createdAt"`
	LastActivityAt *int64 `json:"lastActivityAt"`
	Log            string `json:"log"`
	// Problem is Why as an English sentence.
	Problem *string         `json:"problem"`
	Why     *wording.Reason `json:"why"`

	// IdleSince is null when no human input and no goal is known. Such a conversation passes no threshold.
	IdleSince   *int64 `json:"idleSince"`
	FavoritedAt *int64 `json:"favoritedAt"`
	// Running stays true while it waits.
	Running bool `json:"running"`
	// Waiting is approval, question or plan-review while it or one of its subagents waits for the user.
	Waiting *string `json:"waiting"`
	// Stoppable says that a connected DSH runs a turn in it or in one of its subagents.
	Stoppable bool `json:"stoppable"`
	// Candidate says that batch archive takes it once it is idle for long enough.
	Candidate bool `json:"candidate"`
	// FreesBytes is what deleting it frees: its folder and its subagents'.
	FreesBytes int64 `json:"freesBytes"`
	// Undeletable says why a delete would be refused, and is null when it would not.
	Undeletable *wording.Reason `json:"undeletable"`
	// ArchiveRefusal says why an archive would be refused or, once it is archived, an unarchive.
	ArchiveRefusal *wording.Reason `json:"archiveRefusal,omitempty"`
	// Queued is the action that waits in the queue for it.
	Queued *string `json:"queued"`
}

// Filter narrows a list of conversations. Its zero value gives what DSH's sidebar can show, plus damaged ones and orphans.
type Filter struct {
	// All adds subagents, blank conversations and those without a folder.
	All       bool
	Archived  bool
	Active    bool
	Favorites bool
	// Workspace is a workspace's title, id or folder.
	Workspace string
	IdleMs    int64
	// Tags keeps those that have all of these.
	Tags []string
	// IDs keeps only these conversations, in this order.
	IDs []string
}

// List lists conversations, the latest first.
func (s *Service) List(ctx context.Context, filter Filter) ([]Conversation, error) {
	current, err := s.CurrentState(ctx)
	if err != nil {
		return nil, err
	}
	inWorkspace, err := current.InWorkspace(filter.Workspace)
	if err != nil {
		return nil, err
	}
	source := current.Conversations
	if filter.IDs != nil {
		source = jsonx.List(filter.IDs, current.Find)
	}
	queue, _ := s.StoredQueue()
	source = slices.DeleteFunc(slices.Clone(source), func(c *catalog.Conversation) bool {
		return c == nil || !filter.admits(current, c) || !inWorkspace(c)
	})
	rows, waits := make([]Conversation, len(source)), s.Waits(ctx, current.View)
	if err := fsx.OnAllCores(ctx, len(rows), func(i int) { rows[i] = rowOf(current, queue, waits, source[i]) }); err != nil {
		return nil, err
	}
	return rows, nil
}

func (f Filter) admits(current *change.State, c *catalog.Conversation) bool {
	switch {
	case !c.IsListed() && !f.All, f.Archived && !c.Archived, f.Active && c.Archived, f.Favorites && !c.Favorite:
		return false
	case slices.ContainsFunc(f.Tags, func(tag string) bool { return !c.Labels.Has(tag) }):
		return false
	}
	return f.IdleMs == 0 || c.IdleOver(time.Duration(f.IdleMs)*time.Millisecond, current.Now)
}

func rowOf(current *change.State, queue *change.StoredQueue, waits map[string]string, c *catalog.Conversation) Conversation {
	row := Conversation{
		ID: c.ID, Title: jsonx.OrNull(c.Title), Cwd: jsonx.OrNull(c.Header.Cwd), Workspace: c.WorkspaceTitle(),
		Archived: c.Archived, Pinned: c.Pinned, Favorite: c.Favorite, Locked: c.Locked, Blank: c.Blank,
		Tags: append([]string{}, c.Labels.Tags...), Note: jsonx.OrNull(c.Labels.Note),
		Origin: jsonx.OrNull(c.Header.Origin), Parent: jsonx.OrNull(c.Header.Parent), Fork: c.IsFork(), Orphan: c.IsOrphan(), Format: c.Format(),
		Bytes: c.Usage.Bytes, Files: c.Usage.Files, Log: c.Log,
		CreatedAt: jsonx.OrNull(c.Header.CreatedAt), LastActivityAt: jsonx.OrNull(c.LastActivityAt()),
		IdleSince: jsonx.OrNull(c.IdleSince()), FavoritedAt: jsonx.OrNull(c.FavoritedAt),
		Running: c.Running, Waiting: jsonx.OrNull(waits[c.ID]), Stoppable: c.IsStoppable(), Candidate: c.IsCandidate(),
		FreesBytes: c.Frees(), Undeletable: wording.Of(current.GuardDelete(c)),
	}
	if c.Archived {
		row.ArchiveRefusal = wording.Of(current.GuardUnarchive(c))
	} else {
		row.ArchiveRefusal = wording.Of(current.GuardArchive(c))
	}
	if c.Log == "" {
		row.Log = c.Dir
	}
	if c.Problem != nil {
		row.Why, row.Problem = c.Problem.Why, c.Problem.Why.Sentence()
	}
	if waiting := queue.LastAbout(c.ID); waiting != nil {
		row.Queued = jsonx.OrNull(waiting.Action)
	}
	return row
}

// Latest gives the ids and titles of the latest conversations in DSH's sidebar. It reads nothing itself.
func (s *Service) Latest(count int) (latest []Conversation) {
	view := s.Catalog.Last()
	if view == nil {
		return nil
	}
	for _, c := range view.Conversations {
		if len(latest) == count {
			break
		}
		if c.IsListed() && !c.IsSubagent() && !c.Archived && c.Problem == nil {
			latest = append(latest, Conversation{ID: c.ID, Title: jsonx.OrNull(c.Title)})
		}
	}
	return latest
}

// Workspace is a folder that DSH groups conversations under.
type Workspace struct {
	ID    string `json:"id"`
	Title string `json:"title"`
	Path  string `json:"path"`
	// Missing says that its folder is gone.
	Missing bool `json:"missing"`
}

// Workspaces lists DSH's workspaces, empty ones too.
func (s *Service) Workspaces(ctx context.Context) ([]Workspace, error) {
	view, err := s.Catalog.View(ctx)
	if err != nil {
		return nil, err
	}
	return jsonx.List(view.Registry.Workspaces, func(w *registry.Workspace) Workspace {
		return Workspace{ID: w.ID, Title: w.Title, Path: w.Path, Missing: !fsx.Exists(w.Path)}
	}), nil
}

// Row describes one conversation, with any problem that only reading it whole has found.
func (s *Service) Row(ctx context.Context, c *catalog.Conversation, problem *wording.Reason) (Conversation, error) {
	current, err := s.CurrentState(ctx)
	if err != nil {
		return Conversation{}, err
	}
	queue, _ := s.StoredQueue()
	found := rowOf(current, queue, s.Waits(ctx, current.View), c)
	if found.Why == nil {
		found.Why, found.Problem = problem, problem.Sentence()
	}
	return found, nil
}
