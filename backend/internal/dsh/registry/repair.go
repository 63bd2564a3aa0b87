package registry

import (
	"bytes"
	"cmp"
	"encoding/json"
	"maps"
	"path/filepath"
	"slices"
	"time"

	"github.com/google/uuid"
	"github.com/tidwall/gjson"

	"dsh-keeper/backend/internal/fsx"
)

// Member is a conversation that could be in a workspace, with its folder as the registry would spell it.
type Member struct{ ID, Path string }

// Repaired is a registry that DSH starts from.
type Repaired struct {
	Text []byte
	// Regrouped says that workspaces were lost, and rebuilt from the members. LostMarks says that the archive list may be.
	Regrouped, LostMarks bool
}

type fields map[string]any

// fieldsOf keeps every whole value of an object, even of one that is cut short.
func fieldsOf(object gjson.Result) fields {
	all := fields{}
	for key, value := range object.ForEach {
		if object.IsObject() && value.Type != gjson.Null && fsx.IsJSON([]byte(value.Raw)) {
			all[key.Str] = json.RawMessage(value.Raw)
		}
	}
	return all
}

func idsIn(list gjson.Result) []string {
	ids, seen := []string{}, map[string]bool{"": true}
	for _, id := range list.Array() {
		if !seen[id.Str] && fsx.IsJSON([]byte(id.Raw)) {
			ids, seen[id.Str] = append(ids, id.Str), true
		}
	}
	return ids
}

// Repair keeps all that can be read of a registry, unknown keys too, and works out the rest from the conversations.
func Repair(path string, members []Member) (Repaired, error) {
	text, err := fsx.ReadText(path)
	if err != nil {
		return Repaired{}, err
	}
	// Text that someone typed or pasted ahead of the object is skipped, so that the object can still be read.
	text = text[max(bytes.IndexByte(text, '{'), 0):]
	old, paths := gjson.ParseBytes(text), map[string]string{}
	for _, member := range members {
		paths[member.ID] = member.Path
	}
	m := repairer{Registry: &Registry{order: idsIn(old.Get("global.workspaceIds"))}, paths: paths, extras: map[string]fields{}}
	m.lost = !fsx.IsJSON(text) || !old.Get("tables.workspaces").IsObject()
	m.salvage(old.Get("tables.workspaces"))
	m.listOnce()
	if m.lost {
		m.regroup(members)
	}

	document, global, tables, workspaces := fieldsOf(old), fieldsOf(old.Get("global")), fieldsOf(old.Get("tables")), fields{}
	order := slices.DeleteFunc(m.order, func(id string) bool { return m.ByID(id) == nil })
	for _, workspace := range m.Workspaces {
		workspaces[workspace.ID] = m.record(workspace)
		if !slices.Contains(order, workspace.ID) {
			order = append(order, workspace.ID)
		}
	}
	archived := old.Get("global.archivedSessionIds")
	maps.Copy(global, fields{
		"initialized": old.Get("global.initialized").Type != gjson.False || len(order) > 0, "workspaceIds": order,
		"archivedSessionIds": idsIn(archived),
	})
	if pinned := old.Get("global.pinnedSessionIds"); pinned.Exists() {
		global["pinnedSessionIds"] = idsIn(pinned)
	}
	if m.ByID(old.Get("global.defaultWorkspaceId").Str) == nil {
		delete(global, "defaultWorkspaceId")
	}
	delete(global, "pendingMutation")
	tables["workspaces"] = workspaces
	maps.Copy(document, fields{"unit": fields{"name": unitName, "version": unitVersion}, "global": global, "tables": tables})
	repaired, err := json.MarshalIndent(document, "", "  ")
	keptArchived := fsx.IsJSON(text) || archived.IsArray() && fsx.IsJSON([]byte(archived.Raw))
	return Repaired{append(repaired, '\n'), m.lost, !keptArchived}, err
}

type repairer struct {
	*Registry
	// paths gives each conversation's folder, and extras all that a workspace's record held.
	paths  map[string]string
	extras map[string]fields
	lost   bool
}

func (m *repairer) salvage(table gjson.Result) {
	for id, record := range table.ForEach {
		workspace := &Workspace{ID: id.Str, SessionIDs: idsIn(record.Get("sessionIds"))}
		whole := fieldsOf(record)
		if whole["path"] != nil {
			workspace.Path = record.Get("path").Str
		}
		if whole["title"] != nil {
			workspace.Title = record.Get("title").Str
		}
		for _, member := range workspace.SessionIDs {
			workspace.Path = cmp.Or(workspace.Path, m.paths[member])
		}
		m.lost = m.lost || workspace.Path == "" || !record.Get("sessionIds").IsArray()
		if twin := cmp.Or(m.ByPath(workspace.Path), m.ByID(id.Str)); twin != nil {
			twin.SessionIDs = append(twin.SessionIDs, workspace.SessionIDs...)
			m.order = slices.DeleteFunc(m.order, func(other string) bool { return other == id.Str && other != twin.ID })
		} else if workspace.Path != "" && id.Str != "" {
			m.Workspaces, m.extras[id.Str] = append(m.Workspaces, workspace), whole
		}
	}
	m.lost = m.lost || slices.ContainsFunc(m.order, func(id string) bool { return m.ByID(id) == nil })
}

// listOnce leaves each id in the workspace of its own folder, or else in the first that lists it.
func (m *repairer) listOnce() {
	owner := map[string]*Workspace{}
	for _, workspace := range m.Workspaces {
		for _, id := range workspace.SessionIDs {
			if owner[id] == nil || workspace.Path == m.paths[id] {
				owner[id] = workspace
			}
		}
	}
	for _, workspace := range m.Workspaces {
		workspace.SessionIDs = slices.DeleteFunc(workspace.SessionIDs, func(id string) bool {
			kept := owner[id] == workspace
			if kept {
				delete(owner, id)
			}
			return !kept
		})
	}
}

func (m *repairer) regroup(members []Member) {
	listed := map[string]bool{}
	for _, workspace := range m.Workspaces {
		for _, id := range workspace.SessionIDs {
			listed[id] = true
		}
	}
	for _, member := range members {
		if listed[member.ID] || member.Path == "" {
			continue
		}
		workspace := m.ByPath(member.Path)
		if workspace == nil {
			workspace = &Workspace{ID: uuid.NewString(), Path: member.Path}
			m.Workspaces = append(m.Workspaces, workspace)
		}
		workspace.SessionIDs, listed[member.ID] = append(workspace.SessionIDs, member.ID), true
	}
}

func (m *repairer) record(workspace *Workspace) fields {
	record := fields{}
	maps.Copy(record, m.extras[workspace.ID])
	for _, key := range []string{"createdAt", "updatedAt"} {
		if raw, _ := record[key].(json.RawMessage); gjson.ParseBytes(raw).Type != gjson.String {
			record[key] = stamp(time.Now())
		}
	}
	record["path"], record["title"] = workspace.Path, cmp.Or(workspace.Title, filepath.Base(workspace.Path))
	record["sessionIds"] = append([]string{}, workspace.SessionIDs...)
	return record
}

func stamp(at time.Time) string { return at.UTC().Format("2006-01-02T15:04:05.000Z") }
