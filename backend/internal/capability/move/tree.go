package move

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"

	"dsh-keeper/backend/internal/catalog"
	"dsh-keeper/backend/internal/change"
	"dsh-keeper/backend/internal/dsh/moves"
	"dsh-keeper/backend/internal/dsh/registry"
	"dsh-keeper/backend/internal/fsx"
	"dsh-keeper/backend/internal/wording"
)

// tree is a folder that moved with all that is in it. The old path is as the user typed it, and the new one is real.
type tree struct{ from, to string }

func isBelow(folder, path string) bool {
	relative, inside := moves.Below(folder, path)
	return inside && relative != ""
}

// placeOf gives the new place of a folder, or "" for one that did not move with the tree.
func (t tree) placeOf(path string) string {
	relative, inside := moves.Below(t.from, path)
	place := moves.Join(t.to, relative)
	if resolved, err := change.RealFolder(place); err == nil {
		place = resolved
	}
	switch _, arrived := moves.Below(t.to, path); {
	case !inside || path == place:
		return ""
	case relative == "":
		return place
	case isBelow(t.from, t.to) && arrived:
		return ""
	case !fsx.Exists(place):
		// A subfolder that was deleted follows only a tree that has left its old place.
		if isLeft(t.from, t.to) {
			return ""
		}
	case (isBelow(t.from, t.to) || isBelow(t.to, t.from)) && isLeft(path, place):
		// Within one tree, two folders of one name are no sign of a move.
		return ""
	}
	return place
}

// isLeft says whether there still is a folder at the old path, other than a link to the new one.
func isLeft(old, place string) bool {
	there, err := os.Stat(old)
	moved, _ := os.Stat(place)
	return err == nil && !os.SameFile(there, moved)
}

// branch is one folder of a tree, with its workspace, if it has one, and the conversations that began in it.
type branch struct {
	from, to      string
	workspace     *registry.Workspace
	conversations []*catalog.Conversation
}

// branches gives parents before their subfolders, and each one's conversations in its workspace's order.
func (t tree) branches(current *change.State) (all []*branch) {
	byPlace, byWorkspace := map[string]*branch{}, map[*registry.Workspace]*branch{}
	for _, workspace := range current.Registry.Workspaces {
		if to := t.placeOf(workspace.Path); to != "" {
			b := &branch{from: workspace.Path, to: to, workspace: workspace}
			all, byPlace[to], byWorkspace[workspace] = append(all, b), b, b
		}
	}
	// DSH drops from a workspace's list those whose folder is gone, so the header counts too.
	byCwd := map[string]*branch{"": nil}
	branchOf := func(c *catalog.Conversation) *branch {
		cwd := c.Header.Cwd
		if b := byWorkspace[c.Workspace]; b != nil && cwd != "" {
			return b
		}
		if _, known := byCwd[cwd]; !known {
			to := t.placeOf(cwd)
			if to != "" && byPlace[to] == nil {
				byPlace[to] = &branch{from: cwd, to: to}
				all = append(all, byPlace[to])
			}
			byCwd[cwd] = byPlace[to]
		}
		return byCwd[cwd]
	}
	for _, c := range current.Conversations {
		if slices.ContainsFunc(c.Owners(), func(owner *catalog.Conversation) bool { return branchOf(owner) != nil }) {
			continue
		}
		if b := branchOf(c); b != nil {
			b.conversations = append(b.conversations, c)
		}
	}
	for _, b := range all {
		b.sort()
	}
	slices.SortStableFunc(all, func(a, b *branch) int { return cmp.Compare(a.to, b.to) })
	return all
}

func (b *branch) sort() {
	if b.workspace == nil {
		return
	}
	positions := map[string]int{}
	for at, id := range b.workspace.SessionIDs {
		positions[id] = at - len(b.workspace.SessionIDs)
	}
	slices.SortStableFunc(b.conversations, func(a, b *catalog.Conversation) int { return positions[a.ID] - positions[b.ID] })
}

// guard says why a branch cannot follow now.
func (t tree) guard(b *branch) error {
	if _, inside := moves.Below(t.from, b.to); inside && isBelow(t.to, t.from) {
		// Its workspace would merge with the one that is only now leaving that folder.
		return wording.New("relink-overlaps", "old", b.from, "path", b.to)
	}
	if b.workspace == nil {
		return nil
	}
	_, err := change.RealFolder(b.to)
	return err
}

// place gives the spot that a branch's conversations take, or nil if they stay in no workspace.
func (t tree) place(current *change.State, b *branch) *registry.Placement {
	switch {
	case b.workspace != nil:
		return current.Registry.SuccessorOf(b.workspace, b.to)
	case b.to == t.to || current.Registry.ByPath(b.to) != nil:
		return current.Registry.PlacementAtEnd(b.to, filepath.Base(b.to))
	}
	return nil
}
