package main

import (
	"dsh-keeper/backend/keeper"
	"dsh-keeper/backend/window"
)

// App holds the methods that Wails binds for the page. A failed call rejects with an Error whose message is the JSON
// of a keeper.Reason, because Wails turns anything else into "[object Object]".
//
// The page also hears events: "changed", "progress" with a window.Progress, "navigate" with a panel's id, and
// "alerts" and "show", which it answers with Alerts and TakeConversation.
type App struct {
	shell *window.Shell
}

// Startup tells which home is open, or why none is.
func (a *App) Startup() window.Startup { return a.shell.Startup() }

// PickHome asks for a folder and opens it as the home. Cancelling changes nothing.
func (a *App) PickHome() (window.Startup, error) { return a.shell.PickHome() }

// OpenDefaultHome forgets a picked home and opens the one that DSH itself uses.
func (a *App) OpenDefaultHome() (window.Startup, error) { return a.shell.OpenDefaultHome() }

// OpenSampleHome generates a sample home in a temporary folder and opens it.
func (a *App) OpenSampleHome() (window.Startup, error) { return a.shell.OpenSampleHome() }

// SavePreferences stores the window's preferences.
func (a *App) SavePreferences(preferences window.Preferences) error {
	return a.shell.SavePreferences(preferences)
}

// Overview gives DSH's state, the settings, the queue and the files that cannot be read.
func (a *App) Overview() (keeper.Overview, error) {
	return window.Ask(a.shell, (*keeper.Service).Overview)
}

// Conversations lists the conversations that changed since a version of the list. 0 gives them all.
func (a *App) Conversations(since int64) (window.Listing, error) {
	return a.shell.Conversations(since)
}

// Findings runs the check.
func (a *App) Findings() ([]keeper.Finding, error) {
	return window.Ask(a.shell, (*keeper.Service).Check)
}

// Checked says how far the findings reach.
func (a *App) Checked() (keeper.Checked, error) {
	return window.Ask(a.shell, (*keeper.Service).Checked)
}

// CheckDeep reads every log whole, so that Findings has their faults too. It gives false if it was cancelled.
func (a *App) CheckDeep() (bool, error) { return a.shell.CheckDeep() }

// CancelCheck stops CheckDeep.
func (a *App) CancelCheck() { a.shell.CancelCheck() }

// Snapshots measures every history-file folder.
func (a *App) Snapshots() ([]keeper.Snapshot, error) {
	return window.Ask(a.shell, (*keeper.Service).Snapshots)
}

// BinEntries lists Keeper's bin.
func (a *App) BinEntries() ([]keeper.BinEntry, error) {
	return window.Ask(a.shell, (*keeper.Service).Bin)
}

// Refresh reads the whole home again.
func (a *App) Refresh() error { return window.Do(a.shell, (*keeper.Service).Refresh) }

// Preview plans a change and writes nothing.
func (a *App) Preview(request keeper.Request) (keeper.Plan, error) { return a.shell.Preview(request) }

// Confirm applies those items of a preview whose keys are still the same.
func (a *App) Confirm(request keeper.Request, keys []string) (keeper.Plan, error) {
	return a.shell.Confirm(request, keys)
}

// Apply makes a change with no preview, for the actions that offer Undo instead.
func (a *App) Apply(request keeper.Request) (keeper.Plan, error) { return a.shell.Apply(request) }

// Cancel stops the running change after its current item. The rest come back as skipped.
func (a *App) Cancel() { a.shell.Cancel() }

// EndUndo sends the snapshots that wait for an Undo on to the system's bin.
func (a *App) EndUndo() error { return window.Do(a.shell, (*keeper.Service).EndUndo) }

// SetFavorite stars a conversation or takes its star away.
func (a *App) SetFavorite(id string, favorite bool) error { return a.shell.SetFavorite(id, favorite) }

// CancelQueued takes items out of the queue.
func (a *App) CancelQueued(items []string) error { return a.shell.CancelQueued(items) }

// DismissNotices forgets the notices about queued changes that did not run.
func (a *App) DismissNotices() error { return window.Do(a.shell, (*keeper.Service).DismissNotices) }

// SetSetting changes one setting. The value is written as on the command line: 720, true, bin.
func (a *App) SetSetting(key, value string) error { return a.shell.SetSetting(key, value) }

// ExportList writes these conversations as tab-separated text, and gives the file's path.
func (a *App) ExportList(ids []string) (string, error) { return a.shell.ExportList(ids) }

// Reveal shows a path inside the home in the file manager.
func (a *App) Reveal(path string) error { return a.shell.Reveal(path) }

// CopyText puts text on the clipboard.
func (a *App) CopyText(text string) error { return a.shell.CopyText(text) }
