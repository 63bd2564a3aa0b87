package window

import (
	"context"

	"dsh-keeper/backend/internal/store/preferences"
	"dsh-keeper/backend/internal/system/autostart"
	"dsh-keeper/backend/keeper"
	"dsh-keeper/backend/tray"
)

// Settings changes the home's settings, the window's preferences and the start at login.
type Settings struct{ shell *Shell }

// Set changes one setting. The value is written as on the command line: 720, true, bin.
func (s *Settings) Set(key, value string) error {
	return Update(s.shell, func(service *keeper.Service, ctx context.Context) error { return service.Settings.Set(ctx, key, value) })
}

// SavePreferences stores the preferences. They hold for this run even if they cannot be written.
func (s *Settings) SavePreferences(chosen preferences.Preferences) error {
	<-s.shell.started
	before := s.shell.Preferences()
	err := s.shell.preferences.Update(func(stored *preferences.Stored) { stored.Preferences = chosen })
	after := s.shell.Preferences()
	if after.Theme != before.Theme {
		s.shell.screen.SetTheme(after.Theme)
	}
	// A new tray reads the file.
	_ = s.shell.tray.Load().Prefer(after)
	return err
}

// StartsAtLogin asks the system, whose entry is the only record.
func (s *Settings) StartsAtLogin() (bool, error) { return autostart.Enabled() }

// SetStartsAtLogin has the system start Keeper in the tray, or no longer.
func (s *Settings) SetStartsAtLogin(on bool) error { return tray.SetStartsAtLogin(on) }
