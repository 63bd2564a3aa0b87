package main

import (
	"dsh-keeper/backend/keeper"
	"dsh-keeper/backend/window"
)

// Plugins gives what the community plugins have left in this home.
func (a *App) Plugins() (keeper.Plugins, error) {
	return window.Ask(a.shell, (*keeper.Service).Plugins)
}

// ImportFromPlugins copies these offers into Keeper's settings and bin.
func (a *App) ImportFromPlugins(ids []string) (keeper.Plan, error) {
	return a.shell.ImportFromPlugins(ids)
}
