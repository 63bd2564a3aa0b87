package main

import (
	"dsh-keeper/backend/keeper"
	"dsh-keeper/backend/window"
)

// Mark applies favorite, unfavorite, lock or unlock to conversations.
func (a *App) Mark(action string, ids []string) (keeper.Plan, error) {
	return a.shell.Mark(action, ids)
}

// Workspaces lists DSH's workspaces, empty ones too.
func (a *App) Workspaces() ([]keeper.Workspace, error) {
	return window.Ask(a.shell, (*keeper.Service).Workspaces)
}

// Export writes conversations to a zip.
func (a *App) Export(request keeper.ExportRequest) (keeper.Plan, error) {
	return a.shell.Export(request)
}

// SuggestExport gives a path for a new zip.
func (a *App) SuggestExport() (string, error) { return window.SuggestExport() }

// ExportFolders lists the folders that the conversations in a zip worked in.
func (a *App) ExportFolders(zip string) ([]keeper.ExportFolder, error) {
	return keeper.ExportFolders(zip)
}

// PickFolder asks for a project's folder. Each picker gives "" when the user cancels.
func (a *App) PickFolder() (string, error) { return a.shell.PickFolder() }

// PickZip asks for an export to import.
func (a *App) PickZip() (string, error) { return a.shell.PickZip() }

// PickZipPlace asks where to write an export, and whether to replace a file that is there.
func (a *App) PickZipPlace(name string) (string, error) { return a.shell.PickZipPlace(name) }
