package window

import (
	"slices"

	"dsh-keeper/backend/internal/capability/uninstall"
	"dsh-keeper/backend/internal/jsonx"
	"dsh-keeper/backend/internal/system/autostart"
	"dsh-keeper/backend/internal/system/toastkeys"
	"dsh-keeper/backend/keeper"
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
		defer u.shell.refreshMenu(h)
		return u.shell.toUninstall(h, restoreBin).Apply(h.changes.context(), u.shell.progress("changing")), nil
	})
}

// Registrations lists what the window registers with the system, so that an uninstall can remove it.
func Registrations() []uninstall.Registration {
	return []uninstall.Registration{
		{ID: "login", Find: autostart.Places, Remove: func() error { return autostart.Set(false, hiddenFlag) }},
		{ID: "notifications", Find: toastkeys.Find, Remove: toastkeys.Remove},
	}
}

// PickedHome gives the home that the window was set to, or "" if it follows DSH's own.
func PickedHome() string { return loadPreferences().get().Home }

// toUninstall covers what the command covers: a sample alone, a home that was named at launch, or the picked and DSH's own.
func (s *Shell) toUninstall(h *home, restoreBin bool) uninstall.Uninstall {
	removal := uninstall.Uninstall{Homes: []*uninstall.Home{h.service.Uninstall}, RestoreBin: restoreBin}
	if h.sample {
		return removal
	}
	removal.Registrations = Registrations()
	usual, _ := keeper.OpenExisting(s.preferences.get().Home, "")
	if at := slices.IndexFunc(usual, func(other *keeper.Service) bool { return other.IsAt(h.path) }); at >= 0 {
		usual[at] = h.service
		removal.Homes = jsonx.List(usual, func(service *keeper.Service) *uninstall.Home { return service.Uninstall })
	}
	return removal
}
