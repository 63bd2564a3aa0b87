// Package registry reads and edits storages/workspace.json: workspaces, their members, and the archived and pinned ids.
package registry

import (
	"encoding/json"
	"slices"
	"strconv"

	"github.com/tidwall/gjson"
	"github.com/tidwall/sjson"

	"dsh-keeper/backend/internal/fsx"
	"dsh-keeper/backend/internal/wording"
)

const (
	unitName    = "workspace"
	unitVersion = 2
	// unstarted stands in for the file of a home that only DSH's headless mode has used.
	unstarted = `{"unit":{"name":"workspace","version":2},"global":null,"tables":{"workspaces":{}}}`
)

// Workspace is a project folder that DSH groups conversations under.
type Workspace struct {
	ID    string `json:"-"`
	Path  string `json:"path"`
	Title string `json:"title"`
	// SessionIDs is in display order.
	SessionIDs []string `json:"sessionIds"`
	UpdatedAt  string   `json:"updatedAt"`
}

// Registry is the file's content.
type Registry struct {
	// Initialized is false until DSH has grouped conversations by their folders, which it does once.
	Initialized bool
	// HasPendingMutation is true when DSH was interrupted in a change of its own, which it finishes at its next start.
	HasPendingMutation bool
	Workspaces         []*Workspace
	Archived           []string
	Pinned             []string

	path  string
	order []string
	// text is what was read. Saving edits it, so that unknown keys stay.
	text []byte
	// marked says that an editor put a byte order mark before the text.
	marked bool
}

// Read reads the registry. A missing file gives an empty one.
func Read(path string) (*Registry, error) {
	var file struct {
		Unit struct {
			Name    string
			Version int
		}
		Global struct {
			Initialized        bool
			WorkspaceIDs       []string
			ArchivedSessionIDs []string
			PinnedSessionIDs   []string
			PendingMutation    *json.RawMessage
		}
		Tables struct{ Workspaces map[string]Workspace }
	}
	text, marked, err := fsx.ReadSavedJSON(path, &file)
	if err != nil || text == nil {
		return &Registry{path: path, text: []byte(unstarted)}, err
	}
	if file.Unit.Name == unitName && file.Unit.Version > unitVersion {
		return &Registry{path: path}, fsx.ErrTooNew.New("path", path, "version", strconv.Itoa(file.Unit.Version))
	}
	if file.Unit.Name != unitName || file.Unit.Version != unitVersion {
		return &Registry{path: path}, wording.New("registry-foreign", "path", path)
	}
	registry := &Registry{
		Initialized:        file.Global.Initialized,
		HasPendingMutation: file.Global.PendingMutation != nil,
		Archived:           file.Global.ArchivedSessionIDs,
		Pinned:             file.Global.PinnedSessionIDs,
		path:               path,
		order:              file.Global.WorkspaceIDs,
		text:               text,
		marked:             marked,
	}
	for id := range gjson.GetBytes(text, "tables.workspaces").ForEach {
		workspace := file.Tables.Workspaces[id.Str]
		workspace.ID = id.Str
		registry.Workspaces = append(registry.Workspaces, &workspace)
	}
	return registry, nil
}

// ByID finds a workspace, or returns nil.
func (r *Registry) ByID(id string) *Workspace {
	return r.find(func(workspace *Workspace) bool { return workspace.ID == id })
}

// ByPath finds the workspace of a resolved folder, or returns nil.
func (r *Registry) ByPath(path string) *Workspace {
	return r.find(func(workspace *Workspace) bool { return workspace.Path == path })
}

// Listing finds the workspace that lists a conversation, or returns nil.
func (r *Registry) Listing(id string) *Workspace {
	return r.find(func(workspace *Workspace) bool { return slices.Contains(workspace.SessionIDs, id) })
}

func (r *Registry) find(matches func(*Workspace) bool) *Workspace {
	if at := slices.IndexFunc(r.Workspaces, matches); at >= 0 {
		return r.Workspaces[at]
	}
	return nil
}

// Editable refuses a registry that only DSH should touch next.
func (r *Registry) Editable() error {
	if r.HasPendingMutation {
		return wording.New("registry-unsettled", "path", r.path)
	}
	return nil
}

// Faults lists what keeps DSH from starting with this registry.
func (r *Registry) Faults() []*wording.Reason {
	var faults []*wording.Reason
	fault := func(code, what string) { faults = append(faults, wording.New(code, "path", r.path, "what", what)) }
	if r.marked {
		fault("registry-marked", "")
	}
	for _, key := range r.malformedKeys() {
		fault("registry-bad-value", key)
	}
	listed, paths := map[string]bool{}, map[string]bool{}
	for _, workspace := range r.Workspaces {
		if paths[workspace.Path] {
			fault("registry-same-path", workspace.Path)
		}
		paths[workspace.Path] = true
		if r.Initialized && !r.HasPendingMutation && !slices.Contains(r.order, workspace.ID) {
			fault("registry-bad-order", workspace.ID)
		}
		for _, id := range workspace.SessionIDs {
			if listed[id] {
				fault("registry-listed-twice", id)
			}
			listed[id] = true
		}
	}
	for at, id := range r.order {
		if r.ByID(id) == nil || slices.Contains(r.order[:at], id) {
			fault("registry-bad-order", id)
		}
	}
	return faults
}

// malformedKeys gives the keys that are missing, or hold another kind of value than DSH demands.
func (r *Registry) malformedKeys() (keys []string) {
	for _, key := range []string{"global.workspaceIds", "global.archivedSessionIds", "global.pinnedSessionIds"} {
		if list := gjson.GetBytes(r.text, key); list.Exists() && !isIDList(list) {
			keys = append(keys, key)
		}
	}
	if global := gjson.GetBytes(r.text, "global"); global.IsObject() {
		if !global.Get("initialized").IsBool() {
			keys = append(keys, "global.initialized")
		}
		if !global.Get("workspaceIds").Exists() {
			keys = append(keys, "global.workspaceIds")
		}
		if pending := global.Get("pendingMutation"); pending.Exists() && !pending.IsObject() {
			keys = append(keys, "global.pendingMutation")
		}
	}
	if r.text != nil && !gjson.GetBytes(r.text, "tables").IsObject() {
		keys = append(keys, "tables")
	}
	for id, workspace := range gjson.GetBytes(r.text, "tables.workspaces").ForEach {
		for _, key := range []string{"path", "title", "createdAt", "updatedAt"} {
			if workspace.Get(key).Type != gjson.String {
				keys = append(keys, id.Str+"."+key)
			}
		}
		if !isIDList(workspace.Get("sessionIds")) {
			keys = append(keys, id.Str+".sessionIds")
		}
	}
	return keys
}

func isIDList(list gjson.Result) bool {
	return list.IsArray() && !slices.ContainsFunc(list.Array(), func(id gjson.Result) bool { return id.Type != gjson.String })
}

// save writes what differs from what was read. With no difference it writes nothing.
func (r *Registry) save(writer fsx.Writer, now string) error {
	text, changed := r.text, false
	var err error
	if !gjson.GetBytes(text, "global").IsObject() {
		text, err = sjson.SetRawBytes(text, "global", []byte(`{"initialized":false,"workspaceIds":[]}`))
	}
	if before := string(text); err == nil {
		text, err = r.withWorkspaces(text, now)
		changed = string(text) != before
	}
	setList := func(key string, ids []string) bool {
		same := slices.EqualFunc(gjson.GetBytes(r.text, key).Array(), ids,
			func(stored gjson.Result, id string) bool { return stored.Str == id })
		if same || err != nil {
			return false
		}
		// DSH refuses null, which is how a nil slice would be written.
		text, err = sjson.SetBytes(text, key, append([]string{}, ids...))
		changed = true
		return err == nil
	}
	setList("global.workspaceIds", r.order)
	setList("global.archivedSessionIds", r.Archived)
	setList("global.pinnedSessionIds", r.Pinned)
	for _, workspace := range r.Workspaces {
		if key := workspaceKey(workspace.ID); setList(key+".sessionIds", workspace.SessionIDs) {
			text, err = sjson.SetBytes(text, key+".updatedAt", now)
		}
	}
	if err != nil || !changed {
		return err
	}
	return writer.WriteJSON(r.path, json.RawMessage(text))
}

// Names says whether any list holds an id.
func (r *Registry) Names(id string) bool {
	return slices.Contains(r.Archived, id) || slices.Contains(r.Pinned, id) || r.Listing(id) != nil
}
