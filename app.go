package main

import (
	"dsh-keeper/backend/keeper"
	"dsh-keeper/backend/window"
)

// App has Keeper's main jobs, which Wails binds for the page. The page's other calls are in window.Shell.Services.
//
// The page also receives events: "changed", "queue", "reading", "alerts", "tray" and "show", which make it ask again,
// "progress" with a window.Progress, and "opening" while a conversation is read.
type App struct{ shell *window.Shell }

// Scan reads the whole home again.
func (a *App) Scan() error { return window.Update(a.shell, (*keeper.Service).Refresh) }

// Archive archives conversations with no preview. The result has the request that undoes it.
func (a *App) Archive(request window.ArchiveRequest) (window.Plan, error) {
	request.OfferUndo = true
	return a.shell.Apply(&request)
}

// Delete deletes the previewed conversations that have these keys. It skips any that changed after the preview.
func (a *App) Delete(request window.DeleteRequest, keys []string) (window.Plan, error) {
	return a.shell.Confirm(&request, keys)
}

// PreviewRewind plans an undo, a withdrawal or a resend, with each file's diff.
func (a *App) PreviewRewind(request window.RewindRequest) (window.RewindPreview, error) {
	return a.shell.PreviewRewind(request)
}

// Rewind applies the preview that has this key, unless the conversation or a file changed after it.
func (a *App) Rewind(request window.RewindRequest, key string) (window.Plan, error) {
	return a.shell.Confirm(&request, []string{key})
}

// SnapshotStats gives the size and the number of files of each conversation's snapshots.
func (a *App) SnapshotStats() ([]window.Snapshot, error) { return a.shell.Snapshots() }
