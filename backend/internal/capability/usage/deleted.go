package usage

import (
	"cmp"
	"slices"

	"dsh-keeper/backend/internal/catalog"
	"dsh-keeper/backend/internal/dsh/registry"
	"dsh-keeper/backend/internal/part/state"
)

// deleted visits each account whose log is gone, with the conversation that it counts with. If that is gone too, a
// stand-in has its id and its last workspace.
func (a accounts) deleted(view *catalog.View, visit func(root *catalog.Conversation, spent spendings)) {
	// Without them, a relinked workspace shows under its old folder.
	relinks, _ := state.ReadRelinks(view.Home)
	for id, account := range a {
		if c := view.Find(id); c != nil && c.Log != "" || len(account.Spent) == 0 {
			continue
		}
		rootID := cmp.Or(account.Root, id)
		if c := view.Find(rootID); c != nil {
			visit(c.Root(), account.Spent)
			continue
		}
		root := &catalog.Conversation{ID: rootID, Folder: &catalog.Folder{}}
		if account.Workspace.Path != "" {
			root.RealCwd = relinks.Locate(account.Workspace.Path, account.Spent[len(account.Spent)-1].At)
			root.Workspace = &registry.Workspace{Title: account.Workspace.Title, Path: root.RealCwd}
			for _, path := range []string{root.RealCwd, account.Workspace.Path} {
				if at := slices.IndexFunc(view.Registry.Workspaces, func(w *registry.Workspace) bool { return w.Path == path }); at >= 0 {
					root.Workspace = view.Registry.Workspaces[at]
				}
			}
		}
		visit(root, account.Spent)
	}
}
