package window

import (
	"context"

	"dsh-keeper/backend/internal/capability/alerts"
	"dsh-keeper/backend/keeper"
	"dsh-keeper/backend/tray"
)

// Alerts tells which conversations wait for the user or have just ended. The tray knows that.
type Alerts struct{ shell *Shell }

// List gives the conversations that wait for the user, the oldest first, and then the turns that ended recently.
func (a *Alerts) List() []alerts.Alert {
	return append([]alerts.Alert{}, a.shell.trayStatus().Alerts...)
}

// Open shows a conversation in DSH where the bridge can, and otherwise in Keeper.
func (a *Alerts) Open(id string) error {
	a.shell.passForeground()
	return a.shell.tray.Load().Follow(tray.InDSH(id))
}

// Test shows a notification and, unless muted, plays the sound. Its error says which of them failed.
func (a *Alerts) Test() error { return a.shell.tray.Load().TestAlert(true) }

// DismissWarnings hides the warnings about features that a DSH update has stopped.
func (a *Alerts) DismissWarnings() error {
	return Update(a.shell, func(service *keeper.Service, ctx context.Context) error { return service.Bridge.DismissWarnings(ctx) })
}
