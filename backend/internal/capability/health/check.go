// Package health finds what is ungrouped or left over in a home, and plans following its own advice.
package health

import (
	"context"
	"errors"
	"io/fs"
	"slices"

	"dsh-keeper/backend/internal/catalog"
	"dsh-keeper/backend/internal/change"
	"dsh-keeper/backend/internal/dsh/registry"
	"dsh-keeper/backend/internal/fsx"
	"dsh-keeper/backend/internal/wording"
)

// The kinds of Finding.
const (
	Ungrouped     = "ungrouped"
	Ghost         = "ghost-cache"
	Leftover      = "leftover"
	MissingFolder = "missing-folder"
	Damaged       = "damaged"
)

// Kinds lists them all. The doctor finds the last.
var Kinds = []string{Ungrouped, Ghost, Leftover, MissingFolder, Damaged}

// Manual is the advice to leave it to the user. The other advice is an action: attach, archive or delete.
const Manual = "manual"

// Finding is one thing that the check found.
type Finding struct {
	Kind string
	// ID is a conversation's or workspace's id, a leftover's path inside the home, or empty.
	ID     string
	Path   string
	Advice string
	Why    *wording.Reason

	Title, Cwd           string
	Usage                fsx.Usage
	CreatedAt, IdleSince int64
	Archived, Pinned     bool
}

// Check reads no whole log, except those of ungrouped conversations that seem to have no human message.
func Check(ctx context.Context, current *change.State) ([]Finding, error) {
	findings := slices.Concat(ungrouped(ctx, current), ghosts(current), leftovers(current), missingFolders(current))
	return findings, ctx.Err()
}

// About starts a finding about a conversation.
func About(kind string, c *catalog.Conversation) Finding {
	return Finding{
		Kind: kind, ID: c.ID, Path: c.Dir, Advice: Manual, Title: c.Title, Cwd: c.Header.Cwd, Usage: c.Usage,
		CreatedAt: c.Header.CreatedAt, IdleSince: c.IdleSince(), Archived: c.Archived, Pinned: c.Pinned,
	}
}

func missingFolders(current *change.State) []Finding {
	var findings []Finding
	for _, workspace := range current.Registry.Workspaces {
		if why := folderFault(workspace); why != nil {
			findings = append(findings, Finding{
				Kind: MissingFolder, ID: workspace.ID, Path: workspace.Path, Advice: Manual, Title: workspace.Title, Cwd: workspace.Path, Why: why,
			})
		}
	}
	return findings
}

// folderFault counts a folder that left a link behind as moved, because DSH groups by real paths.
func folderFault(workspace *registry.Workspace) *wording.Reason {
	switch target, err := fsx.RealPath(workspace.Path); {
	case errors.Is(err, fs.ErrNotExist):
		return wording.New("workspace-folder-gone", "workspace", workspace.Title, "path", workspace.Path)
	case err == nil && target != workspace.Path:
		return folderLinked(workspace, target)
	}
	return nil
}

func folderLinked(workspace *registry.Workspace, target string) *wording.Reason {
	return wording.New("workspace-folder-linked", "workspace", workspace.Title, "path", workspace.Path, "target", target)
}
