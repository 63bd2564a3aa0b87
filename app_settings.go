package main

import (
	"dsh-keeper/backend/cli"
	"dsh-keeper/backend/keeper"
	"dsh-keeper/backend/window"
)

// Version is what --version prints.
func (a *App) Version() string { return cli.Version }

// PreviewUninstall tells what Uninstall would do, and writes nothing.
func (a *App) PreviewUninstall(restoreBin bool) (keeper.Removal, error) {
	return a.shell.PreviewUninstall(restoreBin)
}

// Uninstall removes the bridge, the login entry and the notification keys, and first restores the bin if asked.
func (a *App) Uninstall(restoreBin bool) (keeper.Removal, error) {
	return a.shell.Uninstall(restoreBin)
}

// SelfTest recycles a scratch file, sends a notification and pings the bridge. Each has its own item.
func (a *App) SelfTest() ([]keeper.Item, error) { return a.shell.SelfTest() }

// Log gives the end of Keeper's log.
func (a *App) Log() (keeper.LogTail, error) { return window.ReadLog() }

// RevealLog shows the log's file in the file manager.
func (a *App) RevealLog() error { return a.shell.RevealLog() }
