package main

import (
	"dsh-keeper/backend/keeper"
	"dsh-keeper/backend/tray"
	"dsh-keeper/backend/window"
)

// Alerts gives the waits, the oldest first, and then the turns that ended lately.
func (a *App) Alerts() []keeper.Alert { return a.shell.Alerts() }

// FollowAlert shows a conversation in DSH where the bridge can, and otherwise in Keeper.
func (a *App) FollowAlert(id string) { a.shell.Follow(tray.InDSH(id)) }

// TakeConversation gives the id of the conversation that the page is to show, once, and otherwise "".
func (a *App) TakeConversation() string { return a.shell.TakeConversation() }

// TestAlert shows a notification and, unless muted, plays the sound.
func (a *App) TestAlert() error { return a.shell.TestAlert() }

// DismissWarnings hides the warnings about what a DSH update has stopped.
func (a *App) DismissWarnings() error { return window.Do(a.shell, (*keeper.Service).DismissWarnings) }

// StartsAtLogin says whether the system starts Keeper at login.
func (a *App) StartsAtLogin() (bool, error) { return window.StartsAtLogin() }

// SetStartsAtLogin has the system start Keeper in the tray at login, or no longer.
func (a *App) SetStartsAtLogin(on bool) error { return window.SetStartsAtLogin(on) }
