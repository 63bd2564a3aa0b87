// Package overview sums up a home and its DSH, for the window's frame and the tray.
package overview

import (
	"context"
	"errors"
	"io/fs"
	"time"

	"dsh-keeper/backend/internal/bridge"
	"dsh-keeper/backend/internal/catalog"
	"dsh-keeper/backend/internal/change"
	"dsh-keeper/backend/internal/jsonx"
	"dsh-keeper/backend/internal/store/state"
	"dsh-keeper/backend/internal/system/host"
	"dsh-keeper/backend/internal/wording"
)

// Service is handed what other capabilities know.
type Service struct {
	*change.Engine
	Warnings func() ([]*wording.Reason, error)
	CountBin func(context.Context) (entries, returned int, _ error)
	Backups  func(state.Settings, time.Time) state.BackupStatus
}

// Overview is what the window's frame and the tray show.
type Overview struct {
	Home string `json:"home"`
	Host Host   `json:"host"`
	// Bridge says how Keeper's plugin is installed: absent, current, outdated or broken.
	Bridge string `json:"bridge"`
	// AwaitsPage says that a page of DSH that is open lacks Keeper's controls until it is loaded again.
	AwaitsPage bool `json:"awaitsPage"`
	// Warnings name what a DSH update has stopped.
	Warnings []*wording.Reason `json:"warnings"`
	// Problems name the files that cannot be read. Each blocks the changes that depend on it.
	Problems []*wording.Reason `json:"problems"`
	Settings state.Settings    `json:"settings"`
	// Ranges are those of the number settings.
	Ranges     map[string]state.Range `json:"ranges"`
	Queue      change.Queue           `json:"queue"`
	BinEntries int                    `json:"binEntries"`
	// Returned counts the entries that the user took back out of the system's bin.
	Returned int                `json:"returned"`
	Backups  state.BackupStatus `json:"backups"`
}

// Host is DSH's state.
type Host struct {
	// State is stopped, bridged or unbridged.
	State string `json:"state"`
	// ReadOnly says that Keeper changes nothing in this home, and cannot tell whether DSH runs.
	ReadOnly bool `json:"readOnly"`
	// Reason is Why as an English sentence: why the state is what it is, and what to do about it.
	Reason string          `json:"reason"`
	Why    *wording.Reason `json:"why"`
	Hosts  []host.Process  `json:"hosts"`
}

// The states of a Host.
const (
	HostStopped   = "stopped"
	HostBridged   = "bridged"
	HostUnbridged = "unbridged"
)

// Read gives DSH's state, the settings, the queue and the files that cannot be read.
func (s *Service) Read(ctx context.Context) (Overview, error) {
	view, err := s.Catalog.View(ctx)
	if err != nil {
		return Overview{}, err
	}
	queue, queueErr := s.Queue()
	entries, returned, binErr := s.CountBin(ctx)
	warnings, warningsErr := s.Warnings()
	installed, _ := bridge.Inspect(s.Layout())
	return Overview{
		Home: view.Home.Dir, Host: hostOf(view.Host), Settings: view.Settings, Ranges: state.SettingRanges(), Queue: queue,
		Bridge: string(installed), Warnings: warnings, AwaitsPage: view.Host.Bridge != nil && view.Host.Bridge.AwaitsPage,
		BinEntries: entries, Returned: returned, Backups: s.Backups(view.Settings, time.Now()),
		Problems: jsonx.Reasons(append(unreadable(view), queueErr, binErr, warningsErr, s.Catalog.WatchErr())...),
	}, nil
}

// Problems names the files that the last list could not read. It reads nothing itself.
func (s *Service) Problems() []*wording.Reason {
	if view := s.Catalog.Last(); view != nil {
		return jsonx.Reasons(unreadable(view)...)
	}
	return nil
}

func unreadable(view *catalog.View) []error {
	errs := []error{view.RegistryErr, view.ScheduleErr, view.CacheErr, view.Marks.FavoritesErr, view.Marks.LocksErr, view.SettingsErr}
	// DSH makes sessions/ with its first conversation.
	if !errors.Is(view.ListErr, fs.ErrNotExist) {
		errs = append(errs, view.ListErr)
	}
	return append(errs, (&change.State{View: view}).GuardStore())
}

func hostOf(status host.Status) Host {
	state := HostUnbridged
	if status.Stopped {
		state = HostStopped
	} else if status.Bridge != nil {
		state = HostBridged
	}
	return Host{
		State: state, ReadOnly: status.ReadOnly, Reason: status.Why.Error(), Why: status.Why,
		Hosts: append([]host.Process{}, status.Hosts...),
	}
}
