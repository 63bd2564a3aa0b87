package main

import (
	"context"

	"dsh-keeper/backend/keeper"
	"dsh-keeper/backend/window"
)

// App has Keeper's main jobs, which Wails binds for the page. The page's other calls are in window.Shell.Services.
//
// The page also receives events: "changed", "queue", "alerts" and "show", which make it ask again, "progress" with a
// window.Progress, "opening" while a conversation is read, and "navigate" with a panel's id.
type App struct{ shell *window.Shell }

// Scan reads the whole home again.
func (a *App) Scan() error { return window.Update(a.shell, (*keeper.Service).Refresh) }

// Archive archives conversations with no preview. The result has the request that undoes it.
func (a *App) Archive(request keeper.Request) (keeper.Plan, error) {
	request.Action, request.OfferUndo = keeper.ActionArchive, true
	return a.shell.Change(func(ctx context.Context, service *keeper.Service, progress keeper.Progress) (keeper.Plan, error) {
		return service.Apply(ctx, window.OnlyNamed(request), progress)
	})
}

// Delete deletes the previewed conversations that have these keys. It skips any that changed after the preview.
func (a *App) Delete(request keeper.Request, keys []string) (keeper.Plan, error) {
	request.Action = keeper.ActionDelete
	return a.shell.Change(func(ctx context.Context, service *keeper.Service, progress keeper.Progress) (keeper.Plan, error) {
		return service.Confirm(ctx, window.OnlyNamed(request), keys, progress)
	})
}

// PreviewRewind plans an undo, a withdrawal or a resend, with each file's diff.
func (a *App) PreviewRewind(request keeper.Request) (keeper.RewindPreview, error) {
	return window.Query(a.shell, func(service *keeper.Service, ctx context.Context) (keeper.RewindPreview, error) {
		return service.PreviewRewind(ctx, request)
	})
}

// Rewind applies the preview that has this key, unless the conversation or a file changed after it.
func (a *App) Rewind(request keeper.Request, key string) (keeper.Plan, error) {
	request.Action = keeper.ActionRewind
	return a.shell.Change(func(ctx context.Context, service *keeper.Service, progress keeper.Progress) (keeper.Plan, error) {
		return service.Confirm(ctx, window.OnlyNamed(request), []string{key}, progress)
	})
}

// SnapshotStats gives the size and the number of files of each conversation's snapshots.
func (a *App) SnapshotStats() ([]keeper.Snapshot, error) {
	return window.Query(a.shell, (*keeper.Service).Snapshots)
}
