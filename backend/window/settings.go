package window

import (
	"context"

	"dsh-keeper/backend/internal/system/autostart"
	"dsh-keeper/backend/internal/system/logbook"
	"dsh-keeper/backend/keeper"
)

// Settings changes the home's settings, the window's preferences and the start at login.
type Settings struct{ shell *Shell }

// Set changes one setting. The value is written as on the command line: 720, true, bin.
func (s *Settings) Set(key, value string) error {
	return Update(s.shell, func(service *keeper.Service, ctx context.Context) error { return service.Settings.Set(ctx, key, value) })
}

// SavePreferences stores the preferences. They hold for this run even if they cannot be written.
func (s *Settings) SavePreferences(preferences Preferences) error {
	<-s.shell.started
	before := s.shell.Preferences()
	err := s.shell.preferences.update(func(stored *storedPreferences) { stored.Preferences = preferences })
	after := s.shell.Preferences()
	if after.Theme != before.Theme {
		s.shell.screen.SetTheme(after.Theme)
	}
	if after.Language != before.Language {
		s.shell.registerWithBridge(s.shell.current())
	}
	if after.Panel != before.Panel {
		s.shell.markPanelSeen(after.Panel)
	}
	s.shell.drawMenu()
	return err
}

// StartsAtLogin asks the system, whose entry is the only record.
func (s *Settings) StartsAtLogin() (bool, error) { return autostart.Enabled() }

// SetStartsAtLogin has the system start Keeper in the tray, or no longer.
func (s *Settings) SetStartsAtLogin(on bool) error { return autostart.Set(on, hiddenFlag) }

const hiddenFlag = "--hidden"

// RepairLogin updates the login entry after the program was moved or renamed.
func RepairLogin() {
	if err := autostart.Repair(hiddenFlag); err != nil {
		logbook.Log().Warn("cannot repair the start at login", "error", err)
	}
}
