package registry

import (
	"slices"

	"github.com/google/uuid"
	"github.com/tidwall/gjson"
	"github.com/tidwall/sjson"
)

// WorkspacesIn gives the ids, paths and titles in a copy of the file.
func WorkspacesIn(text []byte) (workspaces []*Workspace) {
	for id, row := range gjson.GetBytes(text, "tables.workspaces").ForEach {
		if path := row.Get("path").Str; path != "" {
			workspaces = append(workspaces, &Workspace{ID: id.Str, Path: path, Title: row.Get("title").Str})
		}
	}
	return workspaces
}

// PlacementAtEnd gives the end of the list of a folder's workspace, which an Open makes if there is none.
func (r *Registry) PlacementAtEnd(path, title string) *Placement {
	if workspace := r.ByPath(path); workspace != nil {
		return &Placement{WorkspaceID: workspace.ID, Path: path, Title: workspace.Title, NearEnd: true}
	}
	return &Placement{WorkspaceID: uuid.NewString(), Path: path, Title: title, NearEnd: true}
}

// SuccessorOf is PlacementAtEnd for the folder that a workspace's own has become.
func (r *Registry) SuccessorOf(workspace *Workspace, path string) *Placement {
	place := r.PlacementAtEnd(path, workspace.Title)
	if r.ByPath(path) == nil {
		place.WorkspaceID = standInID(workspace.ID, path)
	}
	return place
}

// StandsInFor says whether it exists only to collect an old one's conversations while they move.
func (w *Workspace) StandsInFor(old *Workspace) bool {
	return w.ID == standInID(old.ID, w.Path)
}

func standInID(id, path string) string { return uuid.NewSHA1(uuid.Nil, []byte(id+path)).String() }

func (r *Registry) open(place *Placement) {
	if r.WorkspaceFor(place) == nil {
		r.Workspaces = append(r.Workspaces, &Workspace{ID: place.WorkspaceID, Path: place.Path, Title: place.Title})
		r.order = slices.Insert(r.order, 0, place.WorkspaceID)
	}
}

// succeed leaves one workspace for the folder. The old one lives on, with its id and position, unless the user had
// added that folder too.
func (r *Registry) succeed(id string, place *Placement) {
	old, successor := r.ByID(id), r.ByPath(place.Path)
	switch {
	case old == nil || old == successor:
	case successor == nil:
		old.Path = place.Path
	case successor.StandsInFor(old):
		old.Path, old.SessionIDs = place.Path, append(successor.SessionIDs, old.SessionIDs...)
		r.drop(successor)
	default:
		successor.SessionIDs = append(successor.SessionIDs, old.SessionIDs...)
		r.drop(old)
	}
}

func (r *Registry) drop(workspace *Workspace) {
	r.Workspaces = slices.DeleteFunc(r.Workspaces, func(other *Workspace) bool { return other == workspace })
	r.order = without(r.order, workspace.ID)
}

// withWorkspaces brings the table of workspaces in the text in line, their lists of ids aside.
func (r *Registry) withWorkspaces(text []byte, now string) (_ []byte, err error) {
	set := func(key string, value any) {
		if err == nil {
			text, err = sjson.SetBytes(text, key, value)
		}
	}
	unset := func(key string) {
		if err == nil {
			text, err = sjson.DeleteBytes(text, key)
		}
	}
	for id := range gjson.GetBytes(r.text, "tables.workspaces").ForEach {
		if r.ByID(id.Str) != nil {
			continue
		}
		unset(workspaceKey(id.Str))
		if gjson.GetBytes(r.text, "global.defaultWorkspaceId").Str == id.Str {
			unset("global.defaultWorkspaceId")
		}
	}
	for _, workspace := range r.Workspaces {
		key := workspaceKey(workspace.ID)
		switch stored := gjson.GetBytes(r.text, key); {
		case !stored.Exists():
			set(key, map[string]any{"path": workspace.Path, "title": workspace.Title, "sessionIds": []string{}, "createdAt": now, "updatedAt": now})
		case stored.Get("path").Str != workspace.Path:
			set(key+".path", workspace.Path)
			set(key+".updatedAt", now)
		}
	}
	return text, err
}

func workspaceKey(id string) string { return "tables.workspaces." + gjson.Escape(id) }
