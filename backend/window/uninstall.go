package window

import (
	"slices"

	"dsh-keeper/backend/internal/system/autostart"
	"dsh-keeper/backend/internal/system/toastkeys"
	"dsh-keeper/backend/keeper"
)

// Registrations are what the window enters with the system.
func Registrations() []keeper.Registration {
	return []keeper.Registration{
		{ID: "login", Find: autostart.Places, Remove: func() error { return SetStartsAtLogin(false) }},
		{ID: "notifications", Find: toastkeys.Find, Remove: toastkeys.Remove},
	}
}

// PickedHome gives the home that the window was set to, or "" if it follows DSH's own.
func PickedHome() string { return loadPreferences().get().Home }

// PreviewUninstall tells what Uninstall would do, and writes nothing.
func (s *Shell) PreviewUninstall(restoreBin bool) (keeper.Removal, error) {
	return withHome(s, func(h *home) (keeper.Removal, error) { return s.toUninstall(h, restoreBin).Preview(h.ctx), nil })
}

// Uninstall removes Keeper from DSH and from the system's start and notifications. The window stays open.
func (s *Shell) Uninstall(restoreBin bool) (keeper.Removal, error) {
	return withHome(s, func(h *home) (keeper.Removal, error) {
		defer s.refreshMenu(h)
		return s.toUninstall(h, restoreBin).Apply(h.changes.join(), s.progress("changing")), nil
	})
}

// toUninstall covers what the command covers: a sample alone, a home that was named at launch, or the picked and DSH's own.
func (s *Shell) toUninstall(h *home, restoreBin bool) keeper.Uninstall {
	uninstall := keeper.Uninstall{Homes: []*keeper.Service{h.service}, RestoreBin: restoreBin}
	if h.sample {
		return uninstall
	}
	uninstall.Registrations = Registrations()
	usual, _ := keeper.OpenExisting(s.preferences.get().Home, "")
	if at := slices.IndexFunc(usual, func(other *keeper.Service) bool { return other.IsAt(h.path) }); at >= 0 {
		usual[at] = h.service
		uninstall.Homes = usual
	}
	return uninstall
}
