package backups

import (
	"context"
	"errors"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"dsh-keeper/backend/internal/change"
	"dsh-keeper/backend/internal/dsh/config"
	"dsh-keeper/backend/internal/dsh/registry"
	"dsh-keeper/backend/internal/dsh/schedule"
	"dsh-keeper/backend/internal/fsx"
	"dsh-keeper/backend/internal/store/backup"
	"dsh-keeper/backend/internal/wording"
)

// tasksID is the id of the item that restores DSH's scheduled tasks.
const tasksID = "scheduled-tasks"

// readRecords gives one of DSH's JSON files, or nil if the backup lacks it.
func readRecords(ctx context.Context, b *backup.Backup, name string) ([]byte, error) {
	file, has := b.File[name]
	if !has {
		return nil, nil
	}
	data, err := readWhole(ctx, b, file)
	if data = jsonObject(data); err == nil && data == nil {
		err = errWasUnreadable.New("name", name)
	}
	return data, err
}

// emptyWorkspaces gives those that no conversation brings along.
func emptyWorkspaces(ctx context.Context, b *backup.Backup) ([]*registry.Workspace, error) {
	text, err := readRecords(ctx, b, registryFile)
	if err != nil {
		return nil, err
	}
	used := map[string]bool{}
	for _, c := range b.Conversation {
		used[c.Cwd] = used[c.Cwd] || !c.Subagent
	}
	return slices.DeleteFunc(registry.WorkspacesIn(text), func(workspace *registry.Workspace) bool { return used[workspace.Path] }), nil
}

func planWorkspaces(ctx context.Context, current *change.State, b *backup.Backup, request RestoreRequest) (items []*change.Item) {
	empty, err := emptyWorkspaces(ctx, b)
	if err != nil {
		return []*change.Item{(&change.Item{ID: registryFile, Action: request.Action()}).Skip(wording.New("backup-no-workspaces").Because(err))}
	}
	for _, workspace := range empty {
		item := &change.Item{ID: "workspace:" + workspace.ID, Title: workspace.Title, Action: request.Action(), Status: change.Planned}
		items = append(items, item)
		folder, err := change.MappedFolder(workspace.Path, request.Folders, "")
		if current.Registry.ByPath(folder) != nil || err != nil && current.Registry.ByPath(workspace.Path) != nil {
			item.Satisfy(wording.New("backup-has-workspace"))
		}
		if item.Refuse(current.GuardRegistry(), err) {
			continue
		}
		if item.Title == "" {
			item.Title = filepath.Base(folder)
		}
		item.AddEdits(registry.Edit{Op: registry.Open, Place: current.Registry.PlacementAtEnd(folder, item.Title)})
		item.Why = wording.New("backup-workspace", "path", folder)
	}
	return items
}

// planTasks adds the tasks that DSH lacks. They come paused: they may be overdue, or still run on the old machine.
func planTasks(ctx context.Context, current *change.State, b *backup.Backup, request RestoreRequest) *change.Item {
	item := &change.Item{ID: tasksID, Title: "Scheduled tasks", Action: request.Action(), Status: change.Planned}
	kept, err := readRecords(ctx, b, scheduleFile)
	if err != nil {
		return item.Skip(err)
	}
	edit := config.Edit{Path: current.Home.Schedule()}
	fsx.AwaitSaves(edit.Path)
	if edit.Old, err = fsx.ReadFile(edit.Path); errors.Is(err, fs.ErrNotExist) {
		err = nil
	}
	var titles []string
	edit.New, titles = schedule.AddPaused(jsonObject(edit.Old), kept, func(folder string) string {
		if mapped, err := change.MappedFolder(folder, request.Folders, request.Folder); err == nil {
			return mapped
		}
		return folder
	})
	names := strings.Join(titles, ", ")
	switch {
	case len(titles) == 0:
		return item.Satisfy(wording.New("backup-has-tasks"))
	case item.Refuse(err, current.ScheduleErr, current.GuardFinished(tasksID)):
		return item
	case edit.New == nil:
		return item.Skip(wording.New("backup-tasks-stay", "names", names))
	}
	current.PlanEdits(item, edit)
	// DSH reads this file once, and writes all of it from memory.
	item.Timing = change.Timing{NeedsStopped: true}
	item.Bytes, item.Why = int64(len(edit.New)), wording.New("backup-tasks", "names", names)
	change.StepOf[*change.Pack](item).Backup = b.ID
	return item
}
