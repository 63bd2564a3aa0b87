// Package settings reads and changes the settings that are kept in a home.
package settings

import (
	"context"

	"dsh-keeper/backend/internal/change"
	"dsh-keeper/backend/internal/store/state"
)

// Service has the settings of one home.
type Service struct{ *change.Engine }

// Get gives the settings. Whatever cannot be read has its default.
func (s *Service) Get() state.Settings {
	settings, _ := s.Read()
	return settings
}

// Read is Get that also says what could not be read.
func (s *Service) Read() (state.Settings, error) { return state.ReadSettings(s.Layout()) }

// Set changes one setting. The value is written as on the command line: 720, true, bin, ["a","b"].
func (s *Service) Set(ctx context.Context, key, value string) error {
	err := s.WriteOwn(ctx, func() error { return state.SetSetting(s.Layout(), key, value) })
	if err == nil {
		// Not the value, which may name a folder.
		s.User.Log.Info("setting", "key", key)
	}
	return err
}
