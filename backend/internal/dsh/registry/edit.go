package registry

import (
	"slices"
	"time"

	"dsh-keeper/backend/internal/fsx"
)

// maxFollowers bounds what a Placement remembers of its neighbours.
const maxFollowers = 50

// Op is a kind of Edit.
type Op string

// The kinds of Edit. Each can be repeated without effect.
const (
	// Archive also drops the pin, as DSH does.
	Archive   Op = "archive"
	Unarchive Op = "unarchive"
	Pin       Op = "pin"
	// Attach makes the id a member of exactly one workspace.
	Attach Op = "attach"
	// Forget drops the id from every list.
	Forget Op = "forget"
	// Open makes the workspace of Place, unless its folder has one. The id, if any, is the workspace that it replaces.
	Open Op = "open"
	// Succeed replaces the workspace with this id, whose folder is now that of Place.
	Succeed Op = "succeed"
)

// Edit changes what the registry says of one conversation or workspace.
type Edit struct {
	Op Op     `json:"op"`
	ID string `json:"id"`
	// Place is where an Attach puts it.
	Place *Placement `json:"place,omitempty"`
	// Announced lets a running DSH act on an Archive, which may remove a git worktree. Without it only the list changes.
	Announced bool `json:"announced,omitempty"`
}

// Placement is a spot in a workspace's list. With only the workspace set, it is the top.
type Placement struct {
	WorkspaceID string `json:"workspaceId"`
	Path        string `json:"path"`
	Title       string `json:"title"`
	Position    int    `json:"position"`
	// Followers came after it. They find the spot again when the list has changed.
	Followers []string `json:"followers"`
	// NearEnd is true when Followers are all that came after it.
	NearEnd bool `json:"nearEnd"`
}

// Top is the first spot in a workspace's list.
func (w *Workspace) Top() *Placement {
	return &Placement{WorkspaceID: w.ID, Path: w.Path, Title: w.Title}
}

// PlacementOf records where a conversation is listed, or returns nil.
func (r *Registry) PlacementOf(id string) *Placement {
	workspace := r.Listing(id)
	if workspace == nil {
		return nil
	}
	place := workspace.Top()
	place.Position = slices.Index(workspace.SessionIDs, id)
	after := workspace.SessionIDs[place.Position+1:]
	place.Followers = slices.Clone(after[:min(len(after), maxFollowers)])
	place.NearEnd = len(after) <= maxFollowers
	return place
}

// WorkspaceFor finds a Placement's workspace, which may have been removed and added again since.
func (r *Registry) WorkspaceFor(place *Placement) *Workspace {
	if workspace := r.ByID(place.WorkspaceID); workspace != nil {
		return workspace
	}
	return r.ByPath(place.Path)
}

// Apply edits the file as it is now, in one write. DSH must be stopped: it would not see the edit, and would erase it.
func Apply(writer fsx.Writer, path string, edits []Edit) error {
	registry, err := Read(path)
	if err != nil {
		return err
	}
	if err := registry.Editable(); err != nil {
		return err
	}
	for _, edit := range edits {
		registry.apply(edit)
	}
	return registry.save(writer, stamp(time.Now()))
}

func (r *Registry) apply(edit Edit) {
	id := edit.ID
	switch edit.Op {
	case Archive:
		r.Pinned = without(r.Pinned, id)
		if !slices.Contains(r.Archived, id) {
			r.Archived = append(r.Archived, id)
		}
	case Unarchive:
		r.Archived = without(r.Archived, id)
	case Pin:
		if !slices.Contains(r.Pinned, id) {
			r.Pinned = slices.Insert(r.Pinned, 0, id)
		}
	case Attach:
		if target := r.WorkspaceFor(edit.Place); target != nil {
			r.detach(id, target)
			if !slices.Contains(target.SessionIDs, id) {
				target.SessionIDs = slices.Insert(target.SessionIDs, edit.Place.IndexIn(target.SessionIDs), id)
			}
		}
	case Forget:
		r.Archived, r.Pinned = without(r.Archived, id), without(r.Pinned, id)
		r.detach(id, nil)
	case Open:
		r.open(edit.Place)
	case Succeed:
		r.succeed(id, edit.Place)
	}
}

func (r *Registry) detach(id string, except *Workspace) {
	for _, workspace := range r.Workspaces {
		if workspace != except {
			workspace.SessionIDs = without(workspace.SessionIDs, id)
		}
	}
}

// IndexIn gives the spot in a workspace's list as that list is now.
func (p *Placement) IndexIn(ids []string) int {
	for _, follower := range p.Followers {
		if at := slices.Index(ids, follower); at >= 0 {
			return at
		}
	}
	if p.NearEnd {
		return len(ids)
	}
	return min(max(p.Position, 0), len(ids))
}

func without(ids []string, id string) []string {
	return slices.DeleteFunc(ids, func(other string) bool { return other == id })
}
