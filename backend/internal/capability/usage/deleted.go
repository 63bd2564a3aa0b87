package usage

import (
	"cmp"
	"slices"

	"dsh-keeper/backend/internal/catalog"
	"dsh-keeper/backend/internal/dsh/registry"
	"dsh-keeper/backend/internal/store/state"
)

// deleted visits each account whose log is gone, with the conversation that it counts with. If that is gone too, a
// stand-in has its id and its last workspace.
func (a accounts) deleted(view *catalog.View, visit func(root *catalog.Conversation, spent spendings)) {
	// Without them, a relinked workspace shows under its old folder.
	relinks, _ := state.ReadRelinks(view.Home)
	var ids []string
	for id, account := range a {
		if c := view.Find(id); (c == nil || c.Log == "") && len(account.Spent) > 0 {
			ids = append(ids, id)
		}
	}
	lastAt := func(id string) int64 { return a[id].Spent[len(a[id].Spent)-1].At }
	// A workspace that is gone has one row, under the title that its newest conversation knew.
	slices.SortFunc(ids, func(x, y string) int { return cmp.Or(cmp.Compare(lastAt(y), lastAt(x)), cmp.Compare(x, y)) })
	workspaces := map[string]*registry.Workspace{}
	for _, workspace := range view.Registry.Workspaces {
		workspaces[workspace.Path] = workspace
	}
	for _, id := range ids {
		account := a[id]
		rootID := cmp.Or(account.Root, id)
		if c := view.Find(rootID); c != nil {
			visit(c.Root(), account.Spent)
			continue
		}
		root := &catalog.Conversation{ID: rootID, Folder: &catalog.Folder{}}
		if was := account.Workspace; was.Path != "" {
			path := relinks.Locate(was.Path, lastAt(id))
			root.Workspace = cmp.Or(workspaces[was.Path], workspaces[path], &registry.Workspace{Title: was.Title, Path: path})
			root.RealCwd, workspaces[root.Workspace.Path] = root.Workspace.Path, root.Workspace
		}
		visit(root, account.Spent)
	}
}
