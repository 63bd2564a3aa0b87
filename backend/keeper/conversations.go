package keeper

import (
	"context"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"dsh-keeper/backend/internal/capability/archive"
	"dsh-keeper/backend/internal/capability/remove"
	"dsh-keeper/backend/internal/catalog"
	"dsh-keeper/backend/internal/change"
	"dsh-keeper/backend/internal/dsh/registry"
	"dsh-keeper/backend/internal/fsx"
	"dsh-keeper/backend/internal/wording"
)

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
	Problem *string `json:"problem"`
	Why     *Reason `json:"why"`

	// IdleSince is null when no human input and no goal is known. Such a conversation passes no threshold.
	IdleSince   *int64 `json:"idleSince"`
	FavoritedAt *int64 `json:"favoritedAt"`
	Running     bool   `json:"running"`
	// Candidate says that batch archive takes it once it is idle for long enough.
	Candidate bool `json:"candidate"`
	// FreesBytes is what deleting it frees: its folder and its subagents'.
	FreesBytes int64 `json:"freesBytes"`
	// Undeletable says why a delete would be refused, and is null when it would not.
	Undeletable *Reason `json:"undeletable"`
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
	// IDs keeps only these conversations, in this order.
	IDs []string
}

// Conversations lists conversations, the latest first.
func (s *Service) Conversations(ctx context.Context, filter Filter) ([]Conversation, error) {
	current, err := s.CurrentState(ctx)
	if err != nil {
		return nil, err
	}
	inWorkspace, err := workspaceTest(current, filter.Workspace)
	if err != nil {
		return nil, err
	}
	source := current.Conversations
	if filter.IDs != nil {
		source = each(filter.IDs, current.Find)
	}
	queue, _ := s.StoredQueue()
	rows := []Conversation{}
	for _, c := range source {
		if c != nil && filter.admits(current, c) && inWorkspace(c) {
			rows = append(rows, row(current, queue, c))
		}
	}
	return rows, nil
}

func (f Filter) admits(current *change.State, c *catalog.Conversation) bool {
	switch {
	case !c.IsListed() && !f.All, f.Archived && !c.Archived, f.Active && c.Archived, f.Favorites && !c.Favorite:
		return false
	}
	return f.IdleMs == 0 || c.IdleOver(milliseconds(f.IdleMs), current.Now)
}

// workspaceTest takes a workspace's title, id or folder, or a folder that only ungrouped conversations have.
func workspaceTest(current *change.State, typed string) (func(*catalog.Conversation) bool, error) {
	if typed == "" {
		return func(*catalog.Conversation) bool { return true }, nil
	}
	folder, _ := filepath.Abs(typed)
	if resolved, err := fsx.RealPath(folder); err == nil {
		folder = resolved
	}
	// A folder that is gone cannot tell how it was spelled, and Windows ignores case.
	isFolder := func(path string) bool {
		return path == folder || runtime.GOOS == "windows" && strings.EqualFold(path, folder)
	}
	named := func(workspace *registry.Workspace) bool {
		return workspace != nil && (workspace.ID == typed || strings.EqualFold(workspace.Title, typed) ||
			workspace.Path == typed || isFolder(workspace.Path))
	}
	if slices.ContainsFunc(current.Registry.Workspaces, named) {
		return func(c *catalog.Conversation) bool { return named(c.Workspace) }, nil
	}
	inFolder := func(c *catalog.Conversation) bool { return isFolder(c.RealCwd) || isFolder(c.Header.Cwd) }
	if slices.ContainsFunc(current.Conversations, inFolder) {
		return inFolder, nil
	}
	return nil, wording.New("workspace-not-found", "workspace", typed).Because(current.RegistryErr)
}

func row(current *change.State, queue *change.StoredQueue, c *catalog.Conversation) Conversation {
	row := Conversation{
		ID: c.ID, Title: orNull(c.Title), Cwd: orNull(c.Header.Cwd), Workspace: workspaceTitle(c),
		Archived: c.Archived, Pinned: c.Pinned, Favorite: c.Favorite, Locked: c.Locked, Blank: c.Blank,
		Origin: orNull(c.Header.Origin), Parent: orNull(c.Header.Parent), Fork: c.IsFork(), Orphan: c.IsOrphan(), Format: c.Format(),
		Bytes: c.Usage.Bytes, Files: c.Usage.Files, Log: c.Log,
		CreatedAt: orNull(c.Header.CreatedAt), LastActivityAt: orNull(c.LastActivityAt()),
		IdleSince: orNull(c.IdleSince()), FavoritedAt: orNull(c.FavoritedAt),
		Running: c.Running, Candidate: archive.IsCandidate(c),
		FreesBytes: remove.Frees(c), Undeletable: wording.Of(current.GuardDelete(c)),
	}
	if c.Log == "" {
		row.Log = c.Dir
	}
	if c.Problem != nil {
		row.Why, row.Problem = c.Problem.Why, c.Problem.Why.Sentence()
	}
	if waiting := queue.LastAbout(c.ID); waiting != nil {
		row.Queued = orNull(waiting.Action)
	}
	return row
}

func workspaceTitle(c *catalog.Conversation) *string {
	if c.Workspace == nil {
		return nil
	}
	return orNull(c.Workspace.Title)
}

// Latest gives the ids and titles of the latest conversations in DSH's sidebar. It reads nothing itself.
func (s *Service) Latest(count int) (latest []Conversation) {
	view := s.catalog.Last()
	if view == nil {
		return nil
	}
	for _, c := range view.Conversations {
		if len(latest) == count {
			break
		}
		if c.IsListed() && !c.IsSubagent() && !c.Archived && c.Problem == nil {
			latest = append(latest, Conversation{ID: c.ID, Title: orNull(c.Title)})
		}
	}
	return latest
}
