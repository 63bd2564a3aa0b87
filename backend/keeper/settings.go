package keeper

import (
	"context"

	"dsh-keeper/backend/internal/store/state"
)

// Settings are kept in the home.
type Settings = state.Settings

// Settings gives the settings. Whatever cannot be read has its default.
func (s *Service) Settings() Settings {
	settings, _ := s.ReadSettings()
	return settings
}

// ReadSettings is Settings that also says what could not be read.
func (s *Service) ReadSettings() (Settings, error) { return state.ReadSettings(s.home) }

// SettingKey gives the usual spelling of a setting's key, or an error that lists them all.
func SettingKey(typed string) (string, error) { return state.SettingKey(typed) }

// SetSetting changes one setting. The value is written as on the command line: 720, true, bin, ["a","b"].
func (s *Service) SetSetting(ctx context.Context, key, value string) error {
	err := s.store(ctx, func() error { return state.SetSetting(s.home, key, value) })
	if err == nil {
		// Not the value, which may name a folder.
		Log().Info("setting", "key", key)
	}
	return err
}

// SettingChoices gives the values of a setting that has only a few, and otherwise none.
func SettingChoices(key string) []string { return state.SettingChoices(key) }
