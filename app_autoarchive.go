package main

import (
	"dsh-keeper/backend/keeper"
	"dsh-keeper/backend/window"
)

// AutoArchive gives the last and next run, and what the rules make of each conversation.
func (a *App) AutoArchive() (keeper.AutoArchive, error) {
	return window.Ask(a.shell, (*keeper.Service).AutoArchive)
}

// AutoArchiveRuns gives the last 30 runs.
func (a *App) AutoArchiveRuns() ([]keeper.Run, error) {
	return window.Ask(a.shell, (*keeper.Service).History)
}

// PreviewRun records what a run would do, and changes nothing else.
func (a *App) PreviewRun() (keeper.Plan, error) {
	return window.Ask(a.shell, (*keeper.Service).PreviewRun)
}

// PreviewSchedule gives what the next run would take with a job switched on: archive or drop-cache.
func (a *App) PreviewSchedule(job string) (keeper.Plan, error) { return a.shell.PreviewSchedule(job) }
