package keeper

import (
	"context"

	"dsh-keeper/backend/internal/store/state"
)

// Settings are kept in the home. Their JSON names are the keys of SetSetting and of the config command.
type Settings struct {
	// ArchiveIdleHours is the threshold that Batch archive shows: 1 to 87,600.
	ArchiveIdleHours         int  `json:"archiveIdleHours"`
	ArchiveRecyclesSnapshots bool `json:"archiveRecyclesSnapshots"`
	// DeleteTo is the destination that the window suggests: recycle or bin.
	DeleteTo string `json:"deleteTo"`
	// MaxDeletePerRequest is 1 to 100,000.
	MaxDeletePerRequest  int  `json:"maxDeletePerRequest"`
	DeletePreTick        bool `json:"deletePreTick"`
	DeletePreTickHours   int  `json:"deletePreTickHours"`
	SnapshotPreTick      bool `json:"snapshotPreTick"`
	SnapshotPreTickHours int  `json:"snapshotPreTickHours"`
	// SpareMarkedGhosts keeps the ghost records of pinned and archived ids out of a cleanup.
	SpareMarkedGhosts bool `json:"spareMarkedGhosts"`
	// CheckAlerts switches the tray's warning icon and notification on.
	CheckAlerts bool `json:"checkAlerts"`

	// HideUngrouped hides that group in DSH's own sidebar, through the bridge. It changes no conversation.
	HideUngrouped bool `json:"hideUngrouped"`
	// DSHArchiveRecyclesSnapshots recycles the snapshots of what is archived in DSH itself while Keeper is connected.
	DSHArchiveRecyclesSnapshots bool `json:"dshArchiveRecyclesSnapshots"`

	// SnapshotLimitMiB is the largest file of which the bridge saves a snapshot: 0 (none) to 1,024.
	SnapshotLimitMiB int `json:"snapshotLimitMiB"`

	AlertApproval   bool `json:"alertApproval"`
	AlertQuestion   bool `json:"alertQuestion"`
	AlertPlanReview bool `json:"alertPlanReview"`
	AlertFinished   bool `json:"alertFinished"`
	AlertError      bool `json:"alertError"`
	AlertSound      bool `json:"alertSound"`
	// AlertRepeatMinutes is the time after which a wait is announced again: 0 (never) to 1,440.
	AlertRepeatMinutes int `json:"alertRepeatMinutes"`

	// AutoArchive, AutoDropCache and AutoCleanSnapshots put those jobs on the schedule. Their days are 1 to 3,650.
	AutoArchive                bool `json:"autoArchive"`
	AutoArchiveIdleDays        int  `json:"autoArchiveIdleDays"`
	AutoDropCache              bool `json:"autoDropCache"`
	AutoDropCacheIdleDays      int  `json:"autoDropCacheIdleDays"`
	AutoCleanSnapshots         bool `json:"autoCleanSnapshots"`
	AutoCleanSnapshotsIdleDays int  `json:"autoCleanSnapshotsIdleDays"`
	// AutoArchiveCheckMinutes is 1 to 1,440, and AutoArchiveMaxPerRun 1 to 500.
	AutoArchiveCheckMinutes int `json:"autoArchiveCheckMinutes"`
	AutoArchiveMaxPerRun    int `json:"autoArchiveMaxPerRun"`
	// AutoArchivePreviewOnly makes a scheduled run only record what it would do.
	AutoArchivePreviewOnly      bool `json:"autoArchivePreviewOnly"`
	AutoArchiveProtectPinned    bool `json:"autoArchiveProtectPinned"`
	AutoArchiveProtectFavorites bool `json:"autoArchiveProtectFavorites"`
	// AutoArchiveProtectIDs are ids or their starts. AutoArchiveProtectWorkspaces are ids, or fragments of a path.
	AutoArchiveProtectIDs        []string `json:"autoArchiveProtectIds"`
	AutoArchiveProtectWorkspaces []string `json:"autoArchiveProtectWorkspaces"`
}

// Settings gives the settings. Whatever cannot be read has its default.
func (s *Service) Settings() Settings {
	settings, _ := s.ReadSettings()
	return settings
}

// ReadSettings is Settings that also says what could not be read.
func (s *Service) ReadSettings() (Settings, error) {
	settings, err := state.ReadSettings(s.home)
	return Settings(settings), err
}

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
