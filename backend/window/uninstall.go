package window

import (
	"slices"

	"dsh-keeper/backend/internal/capability/uninstall"
	"dsh-keeper/backend/internal/jsonx"
	"dsh-keeper/backend/keeper"
	"dsh-keeper/backend/tray"
)

// Uninstall removes the bridge, the start at login and the notification keys. It can restore the bin first.
type Uninstall struct{ shell *Shell }

// Preview tells what Apply would do, and writes nothing.
func (u *Uninstall) Preview(restoreBin bool) (uninstall.Removal, error) {
	return withHome(u.shell, func(h *home) (uninstall.Removal, error) {
		return u.shell.toUninstall(h, restoreBin).Preview(h.ctx), nil
	})
}

// Apply removes Keeper from DSH and from the system's start and notifications. The window stays open.
func (u *Uninstall) Apply(restoreBin bool) (uninstall.Removal, error) {
	return withHome(u.shell, func(h *home) (uninstall.Removal, error) {
		defer u.shell.stay()()
		defer u.shell.rereadInTray()
		return u.shell.toUninstall(h, restoreBin).Apply(h.changes.context(), u.shell.progress("changing")), nil
	})
}

// toUninstall covers what the command covers: a sample alone, a home that was named at launch, or the picked and DSH's own.
func (s *Shell) toUninstall(h *home, restoreBin bool) uninstall.Uninstall {
	removal := uninstall.Uninstall{Homes: []*uninstall.Home{h.service.Uninstall}, RestoreBin: restoreBin}
	if h.Sample {
		return removal
	}
	removal.Registrations = tray.Registrations()
	usual, _ := keeper.OpenExisting(s.preferences.Get().Home, "")
	if at := slices.IndexFunc(usual, func(other *keeper.Service) bool { return other.IsAt(h.Path) }); at >= 0 {
		usual[at] = h.service
		removal.Homes = jsonx.List(usual, func(service *keeper.Service) *uninstall.Home { return service.Uninstall })
	}
	return removal
}
