package backups

import (
	"context"
	"maps"
	"path"
	"slices"

	"dsh-keeper/backend/internal/change"
	"dsh-keeper/backend/internal/dsh/boot"
	"dsh-keeper/backend/internal/dsh/config"
	"dsh-keeper/backend/internal/dsh/sessionlog"
	"dsh-keeper/backend/internal/store/backup"
	"dsh-keeper/backend/internal/wording"
)

// RestoreRequest brings back the named conversations of a backup in the folder Source, or its configuration, or both.
type RestoreRequest struct {
	change.Selection
	Source string `json:"source,omitempty"`
	Backup string `json:"backup,omitempty"`
	Config bool   `json:"config,omitempty"`
	// All takes the configuration, the workspaces, the scheduled tasks and every conversation, but replaces none that has newer turns in DSH.
	All bool `json:"all,omitempty"`
	// Folder and Folders are as in an import.
	Folder  string            `json:"folder,omitempty"`
	Folders map[string]string `json:"folders,omitempty"`
}

// Action implements change.Request.
func (RestoreRequest) Action() string { return "restore-backup" }

// Restorer plans a restore.
type Restorer struct {
	// Import plans bringing conversations in.
	Import func(context.Context, *change.State, *backup.Backup, backup.Wish) ([]*change.Item, error)
	// Mend repairs configuration files on their way back, so that DSH starts.
	Mend func(boot.Setup, *change.Item, []config.Edit) []config.Edit
}

// Action declares the restore.
func (r Restorer) Action() change.Action {
	traits := change.Traits{FindsItems: true, Concerns: change.Concerns{Input: true, Files: true}}
	return change.Action{Request: &RestoreRequest{}, Plan: change.Typed(r.plan), Traits: traits}
}

func (r Restorer) plan(ctx context.Context, current *change.State, request RestoreRequest) ([]*change.Item, error) {
	b, err := backup.Open(request.Source, request.Backup)
	if err != nil {
		return nil, err
	}
	wish := backup.Wish{
		Action: request.Action(), Families: request.choose(b), GoBack: !request.All, Compressed: current.Compressed,
		Folder: request.Folder, Folders: request.Folders,
	}
	var items []*change.Item
	if (request.Config || request.All) && (len(request.IDs) == 0 || slices.Contains(request.IDs, ConfigID)) {
		// Among everything, a configuration that needs no restore is no news.
		if item := r.planConfig(ctx, current, b, request.Action()); !item.Satisfied || request.Config || len(request.IDs) > 0 {
			items = append(items, item)
		}
	}
	// In a home with no logs yet, the configuration that comes along decides how they are stored.
	followsConfig := len(items) > 0 && len(current.Conversations) == 0 && current.Compressed && arePlain(wish.Families)
	wish.Compressed = wish.Compressed && !followsConfig
	conversations, err := r.Import(ctx, current, b, wish)
	for _, item := range conversations {
		if followsConfig {
			// The configuration must then run first, as it does among changes that wait for DSH.
			items[0].AnyState = false
			item.Precondition = change.Behind(wording.New("backup-needs-config"), items[0])
		}
	}
	items = append(items, conversations...)
	if request.All {
		for _, item := range append(planWorkspaces(ctx, current, b, request), planTasks(ctx, current, b, request)) {
			if slices.Contains(request.IDs, item.ID) || len(request.IDs) == 0 && !item.Satisfied {
				items = append(items, item)
			}
		}
	}
	for _, id := range request.IDs {
		if _, has := b.Conversation[id]; !has && !slices.ContainsFunc(items, func(item *change.Item) bool { return item.ID == id }) {
			items = append(items, (&change.Item{ID: id, Action: request.Action()}).Skip(wording.New("backup-lacks", "id", id)))
		}
	}
	return items, err
}

// choose takes a subagent by itself only if its conversation is not named too.
func (r RestoreRequest) choose(b *backup.Backup) (families [][]backup.Conversation) {
	named := map[string]bool{}
	for _, id := range r.IDs {
		named[id] = true
	}
	for _, family := range b.Families() {
		if named[family[0].ID] || r.All && len(r.IDs) == 0 {
			families = append(families, family)
			continue
		}
		for _, c := range family[1:] {
			if named[c.ID] {
				families = append(families, []backup.Conversation{c})
			}
		}
	}
	return families
}

func arePlain(families [][]backup.Conversation) bool {
	return !slices.ContainsFunc(families, func(family []backup.Conversation) bool {
		name, _ := sessionlog.ParseName(path.Base(family[0].Log))
		return name.Compressed
	})
}

func configIn(b *backup.Backup) (files []backup.File) {
	for _, name := range slices.Sorted(maps.Keys(b.File)) {
		if isConfig(name) {
			files = append(files, b.File[name])
		}
	}
	return files
}
