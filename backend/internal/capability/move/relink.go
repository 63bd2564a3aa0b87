package move

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"
	"strings"

	"dsh-keeper/backend/internal/catalog"
	"dsh-keeper/backend/internal/change"
	"dsh-keeper/backend/internal/dsh/moves"
	"dsh-keeper/backend/internal/dsh/registry"
	"dsh-keeper/backend/internal/part/state"
	"dsh-keeper/backend/internal/wording"
)

// Relink points the conversations of a folder that moved at its new place, and then their workspace. The workspace
// goes last, so that the check goes on reporting it while any conversation is left behind.
func Relink(_ context.Context, scene *change.Scene, request change.Request) ([]*change.Item, error) {
	folder, err := change.RealFolder(request.Folder)
	if err = cmp.Or(err, scene.GuardRegistry(), scene.GuardStore()); err != nil {
		return nil, err
	}
	// DSH records no folder with the prefix that Windows has for long paths.
	source := strings.TrimPrefix(request.Source, `\\?\`)
	isOld := func(path string) bool {
		relative, inside := moves.Below(source, path)
		return inside && relative == "" && path != folder
	}
	old, place := &registry.Workspace{}, scene.Registry.Spot(folder, filepath.Base(folder))
	if at := slices.IndexFunc(scene.Registry.Workspaces, func(w *registry.Workspace) bool { return isOld(w.Path) }); at >= 0 {
		old = scene.Registry.Workspaces[at]
		place = scene.Registry.SuccessorOf(old, folder)
	}
	var items []*change.Item
	for _, c := range conversationsOf(scene, old, isOld) {
		item := change.NewItem(change.Relink, c)
		items = append(items, item)
		if !item.Refuse(scene.GuardQuiet(c), relocate(scene, item, folder, func(move *moves.Move) { move.Whole = true })) && !c.IsSubagent() {
			item.Steps.Edits = []registry.Edit{{Op: registry.Open, ID: old.ID, Place: place}, {Op: registry.Attach, ID: c.ID, Place: place}}
		}
	}
	if old.ID != "" {
		items = append(items, succession(scene, old, place, items))
	}
	if len(items)+len(request.IDs) == 0 {
		return nil, wording.New("relink-nothing", "path", request.Source)
	}
	return change.OnlyNamed(items, request), nil
}

// conversationsOf gives them in the workspace's order. DSH drops from its list those whose folder is gone.
func conversationsOf(scene *change.Scene, old *registry.Workspace, isOld func(string) bool) (found []*catalog.Conversation) {
	follows := func(c *catalog.Conversation) bool {
		return isOld(c.Header.Cwd) || c.Workspace == old && c.Header.Cwd != ""
	}
	for _, c := range scene.Conversations {
		if follows(c) && !slices.ContainsFunc(c.Owners(), follows) {
			found = append(found, c)
		}
	}
	positions := map[string]int{}
	for at, id := range old.SessionIDs {
		positions[id] = at - len(old.SessionIDs)
	}
	slices.SortStableFunc(found, func(a, b *catalog.Conversation) int { return positions[a.ID] - positions[b.ID] })
	return found
}

func succession(scene *change.Scene, old *registry.Workspace, place *registry.Placement, conversations []*change.Item) *change.Item {
	item := &change.Item{ID: old.ID, Title: old.Title, Action: change.Relink, Status: change.Planned}
	item.Why = wording.New("relink-workspace", "path", place.Path)
	if other := scene.Registry.ByPath(place.Path); other != nil && !other.StandsInFor(old) {
		item.Why = wording.New("relink-merge", "workspace", other.Title)
	}
	item.Steps.Edits = []registry.Edit{{Op: registry.Succeed, ID: old.ID, Place: place}}
	item.Steps.Recheck = change.Behind(wording.New("relink-incomplete"), conversations...)
	// A restore follows it only once the old folder has no workspace.
	item.Steps.Note = func() error {
		// A record that cannot be read is one that no restore uses.
		if _, unreadable := state.ReadRelinks(scene.Home); unreadable != nil {
			item.Why = wording.Of(unreadable)
			return nil
		}
		return state.NoteRelink(scene.Home, moves.Move{At: scene.Now.UnixMilli(), From: old.Path, To: place.Path, Whole: true})
	}
	item.Refuse(item.Steps.Recheck())
	return item
}
