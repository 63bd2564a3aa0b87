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
	"dsh-keeper/backend/internal/jsonx"
	"dsh-keeper/backend/internal/wording"
)

// The kinds of Finding.
const (
	Ungrouped     = "ungrouped"
	Ghost         = "ghost-cache"
	Leftover      = "leftover"
	MissingFolder = "missing-folder"
)

// Kinds lists them all. The doctor finds the last.
var Kinds = []string{Ungrouped, Ghost, Leftover, MissingFolder, catalog.Damaged}

// Check reads no whole log, except those of ungrouped conversations that seem to have no human message.
func Check(ctx context.Context, current *change.State) ([]catalog.Finding, error) {
	findings := slices.Concat(ungrouped(ctx, current), ghosts(current), leftovers(current), missingFolders(current))
	return findings, ctx.Err()
}

func missingFolders(current *change.State) []catalog.Finding {
	var findings []catalog.Finding
	for _, workspace := range current.Registry.Workspaces {
		if why := folderFault(workspace); why != nil {
			findings = append(findings, catalog.Finding{
				Kind: MissingFolder, ID: jsonx.OrNull(workspace.ID), Path: workspace.Path, Advice: catalog.Manual,
				Title: jsonx.OrNull(workspace.Title), Cwd: jsonx.OrNull(workspace.Path),
			}.Because(why))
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

// NeedAttention leaves out the ghosts that a cleanup spares.
func NeedAttention(findings []catalog.Finding) []catalog.Finding {
	return slices.DeleteFunc(findings, func(f catalog.Finding) bool { return f.Kind == Ghost && f.Advice == catalog.Manual })
}
