package move

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"dsh-keeper/backend/internal/catalog"
	"dsh-keeper/backend/internal/change"
	"dsh-keeper/backend/internal/dsh/moves"
	"dsh-keeper/backend/internal/dsh/registry"
	"dsh-keeper/backend/internal/store/state"
	"dsh-keeper/backend/internal/wording"
)

const relinkName = "relink"

// RelinkRequest follows a folder that moved from Source to Folder.
type RelinkRequest struct {
	change.Selection
	Folder string `json:"folder,omitempty"`
	Source string `json:"source,omitempty"`
}

// Action implements change.Request.
func (RelinkRequest) Action() string { return relinkName }

// Relink declares the action.
var Relink = change.Action{Request: &RelinkRequest{}, Plan: change.Typed(planRelink), Traits: change.Traits{FindsItems: true}}

// planRelink points the conversations and workspaces in a folder that moved at their new places. Each workspace goes after
// its conversations, so that the check goes on reporting it while any is left behind.
func planRelink(_ context.Context, current *change.State, request RelinkRequest) ([]*change.Item, error) {
	folder, err := change.RealFolder(request.Folder)
	// Settings that cannot be read may protect the folder.
	if err = cmp.Or(err, current.GuardRegistry(), current.GuardStore(), current.SettingsErr); err != nil {
		return nil, err
	}
	// DSH records no folder with the prefix that Windows has for long paths.
	moved := tree{from: strings.TrimPrefix(request.Source, `\\?\`), to: folder}
	branches := moved.branches(current)
	protected := moved.protections(current.Settings.AutoArchiveProtectWorkspaces, branches)
	protect := sync.OnceValue(func() error { return state.ProtectFolders(current.Home, protected) })
	_, unreadable := state.ReadRelinks(current.Home)
	// A restore follows the record only once the old folder has no workspace.
	record := sync.OnceValue(func() error {
		// A record that cannot be read is one that no restore uses.
		if err := protect(); err != nil || unreadable != nil {
			return err
		}
		return state.NoteRelink(current.Home, moves.Move{At: current.Now.UnixMilli(), From: moved.from, To: moved.to, Whole: true})
	})

	var items []*change.Item
	for _, b := range branches {
		place := moved.place(current, b)
		followers := make([]*change.Item, len(b.conversations))
		for i, c := range b.conversations {
			followers[i] = moved.follow(current, c, b, place)
			if followers[i].Before = protect; b.workspace == nil {
				followers[i].Before = record
			}
		}
		if items = append(items, followers...); b.workspace != nil {
			item := succession(current, b.workspace, place)
			item.Precondition, item.Before = change.Behind(wording.New("relink-incomplete"), followers...), record
			if !item.Refuse(moved.guard(b), item.Precondition()) && unreadable != nil {
				item.Why = wording.Of(unreadable)
			}
			items = append(items, item)
		}
	}
	if len(items)+len(request.IDs) == 0 {
		return nil, wording.New("relink-nothing", "path", request.Source)
	}
	remarkOnProtection(items, protected)
	return change.OnlyNamed(items, request.Action(), request.IDs), nil
}

func (t tree) follow(current *change.State, c *catalog.Conversation, b *branch, place *registry.Placement) *change.Item {
	item := change.NewItem(relinkName, c)
	moveOf := func(cwd string) moves.Move {
		move := moves.Move{From: cwd, To: cmp.Or(t.placeOf(cwd), cwd), Whole: true}
		// The header may name the folder by a link.
		if relative, inside := moves.Below(c.Header.Cwd, cwd); inside && (relative == "" || !isBelow(t.from, cwd)) {
			move.To = moves.Join(b.to, relative)
		}
		if isBelow(t.from, cwd) {
			move.TreeFrom, move.TreeTo = t.from, t.to
		}
		return move
	}
	if item.Refuse(t.guard(b), current.GuardQuiet(c), relocate(current, item, moveOf)) || c.IsSubagent() || place == nil {
		return item
	}
	open := registry.Edit{Op: registry.Open, Place: place}
	if b.workspace != nil {
		open.ID = b.workspace.ID
	}
	item.Set(change.Edits{open, {Op: registry.Attach, ID: c.ID, Place: place}})
	return item
}

func succession(current *change.State, old *registry.Workspace, place *registry.Placement) *change.Item {
	item := &change.Item{ID: old.ID, Title: old.Title, Action: relinkName, Status: change.Planned}
	item.Why = wording.New("relink-workspace", "path", place.Path)
	if other := current.Registry.ByPath(place.Path); other != nil && !other.StandsInFor(old) {
		item.Why = wording.New("relink-merge", "workspace", other.Title)
	}
	item.Set(change.Edits{{Op: registry.Succeed, ID: old.ID, Place: place}})
	return item
}

// protections gives the new folders that auto-archive must be told to leave alone, because an entry covers only their
// old places. An id is no help: a merge drops it, and a running DSH gives the workspace another.
func (t tree) protections(entries []string, branches []*branch) (added []string) {
	covers := func(entries []string, folder string) bool {
		return slices.ContainsFunc(entries, func(entry string) bool { return state.NamesFolder(entry, folder) })
	}
	add := func(folder string) {
		if !covers(entries, folder) && !covers(added, folder) {
			// Without the last slash it would also cover every folder whose name starts with this one's.
			added = append(added, strings.TrimSuffix(folder, string(filepath.Separator))+string(filepath.Separator))
		}
	}
	if covers(entries, t.from) {
		add(t.to)
	}
	for _, b := range branches {
		isNamed := func(entry string) bool { return b.workspace != nil && strings.EqualFold(entry, b.workspace.ID) }
		byHeader := func(c *catalog.Conversation) bool { return covers(entries, c.Header.Cwd) }
		if covers(entries, b.from) || slices.ContainsFunc(entries, isNamed) || slices.ContainsFunc(b.conversations, byHeader) {
			add(b.to)
		}
	}
	// A protected subfolder may have no conversation yet.
	for _, entry := range entries {
		if place := t.placeOf(strings.Trim(entry, `"`)); place != "" {
			add(place)
		}
	}
	return added
}

// remarkOnProtection tells of the changed setting once, on the last item that goes ahead.
func remarkOnProtection(items []*change.Item, folders []string) {
	for _, item := range slices.Backward(items) {
		if item.Status != change.Planned || len(folders) == 0 {
			continue
		}
		last := &item.Why
		for *last != nil {
			last = &(*last).Cause
		}
		*last = wording.New("relink-protected", "paths", strings.Join(folders, ", "))
		return
	}
}
