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

// OpenInDSH is Open for a conversation that Keeper shows already. Its error says why DSH cannot.
func (a *Alerts) OpenInDSH(id string) error {
	url, err := withHome(a.shell, func(h *home) (string, error) { return h.service.Bridge.OpenInDSH(h.ctx, id) })
	if url == "" {
		return err
	}
	return a.shell.screen.OpenURL(url)
}

// Pending gives the waits of a conversation and its subagents, also those of a kind that is switched off.
func (a *Alerts) Pending(id string) ([]alerts.Alert, error) {
	return withHome(a.shell, func(h *home) ([]alerts.Alert, error) { return h.service.Alerts.Pending(h.ctx, id) })
}

// Reject refuses that very approval.
func (a *Alerts) Reject(id, wait string) error {
	return Update(a.shell, func(service *keeper.Service, ctx context.Context) error { return service.Alerts.Reject(ctx, id, wait) })
}

// Stop cancels a conversation's turn. With a wait, it does so only while that lasts.
func (a *Alerts) Stop(id, wait string) error {
	return Update(a.shell, func(service *keeper.Service, ctx context.Context) error { return service.Alerts.Stop(ctx, id, wait) })
}

// Test shows a notification and, unless muted, plays the sound. Its error says which of them failed.
func (a *Alerts) Test() error { return a.shell.tray.Load().TestAlert(true) }

// DismissWarnings hides the warnings about features that a DSH update has stopped.
func (a *Alerts) DismissWarnings() error {
	return Update(a.shell, func(service *keeper.Service, ctx context.Context) error { return service.Bridge.DismissWarnings(ctx) })
}
