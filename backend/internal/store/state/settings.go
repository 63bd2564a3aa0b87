// Package state keeps what the user tells Keeper about a home: settings, stars and locks.
package state

import (
	"errors"
	"strings"

	"github.com/tidwall/gjson"

	"dsh-keeper/backend/internal/dsh/layout"
	"dsh-keeper/backend/internal/wording"
)

// Settings are a home's settings. Each is declared here and nowhere else: its key, its default if that is not the zero
// value, and its range or its choices.
type Settings struct {
	// ArchiveIdleHours is the threshold that Batch archive shows.
	ArchiveIdleHours         int  `json:"archiveIdleHours" default:"336" min:"1" max:"87600"`
	ArchiveRecyclesSnapshots bool `json:"archiveRecyclesSnapshots" default:"true"`
	// DeleteTo is the destination that the window suggests.
	DeleteTo             string `json:"deleteTo" default:"recycle" choices:"recycle, bin"`
	MaxDeletePerRequest  int    `json:"maxDeletePerRequest" default:"500" min:"1" max:"100000"`
	DeletePreTick        bool   `json:"deletePreTick"`
	DeletePreTickHours   int    `json:"deletePreTickHours" default:"720" min:"1" max:"87600"`
	SnapshotPreTick      bool   `json:"snapshotPreTick"`
	SnapshotPreTickHours int    `json:"snapshotPreTickHours" default:"720" min:"1" max:"87600"`
	// SpareMarkedGhosts keeps the ghost records of pinned and archived ids out of a cleanup.
	SpareMarkedGhosts bool `json:"spareMarkedGhosts"`
	// CheckAlerts switches the tray's warning icon and notification on.
	CheckAlerts bool `json:"checkAlerts" default:"true"`

	// HideUngrouped hides that group in DSH's own sidebar, through the bridge. It changes no conversation.
	HideUngrouped bool `json:"hideUngrouped" default:"true"`
	// DSHArchiveRecyclesSnapshots recycles the snapshots of what is archived in DSH itself while Keeper is connected.
	DSHArchiveRecyclesSnapshots bool `json:"dshArchiveRecyclesSnapshots"`
	// SnapshotLimitMiB is the largest file of which the bridge saves a snapshot. With 0 it saves none.
	SnapshotLimitMiB int `json:"snapshotLimitMiB" default:"8" min:"0" max:"1024"`
	// Checkpoints has the bridge record whole workspaces, except the folders in CheckpointsOffIn.
	Checkpoints      bool     `json:"checkpoints" default:"true"`
	CheckpointsOffIn []string `json:"checkpointsOffIn"`
	// Beyond CheckpointDays or CheckpointLimitMiB the oldest checkpoints go, except a favourite's.
	CheckpointDays     int `json:"checkpointDays" default:"30" min:"1" max:"3650"`
	CheckpointLimitMiB int `json:"checkpointLimitMiB" default:"2048" min:"1" max:"1048576"`

	AlertApproval   bool `json:"alertApproval" default:"true"`
	AlertQuestion   bool `json:"alertQuestion" default:"true"`
	AlertPlanReview bool `json:"alertPlanReview" default:"true"`
	AlertFinished   bool `json:"alertFinished" default:"true"`
	AlertError      bool `json:"alertError" default:"true"`
	AlertSound      bool `json:"alertSound" default:"true"`
	// AlertText lets the system's notifications say what is asked, and why a turn failed.
	AlertText bool `json:"alertText" default:"true"`
	// AlertRepeatMinutes is the time after which a wait is announced again. With 0 it never is.
	AlertRepeatMinutes int `json:"alertRepeatMinutes" default:"5" min:"0" max:"1440"`

	// AutoArchive, AutoDropCache and AutoCleanSnapshots put those jobs on the schedule.
	AutoArchive                bool `json:"autoArchive"`
	AutoArchiveIdleDays        int  `json:"autoArchiveIdleDays" default:"14" min:"1" max:"3650"`
	AutoDropCache              bool `json:"autoDropCache"`
	AutoDropCacheIdleDays      int  `json:"autoDropCacheIdleDays" default:"90" min:"1" max:"3650"`
	AutoCleanSnapshots         bool `json:"autoCleanSnapshots"`
	AutoCleanSnapshotsIdleDays int  `json:"autoCleanSnapshotsIdleDays" default:"30" min:"1" max:"3650"`
	AutoArchiveCheckMinutes    int  `json:"autoArchiveCheckMinutes" default:"30" min:"1" max:"1440"`
	AutoArchiveMaxPerRun       int  `json:"autoArchiveMaxPerRun" default:"50" min:"1" max:"500"`
	// AutoArchivePreviewOnly makes a scheduled run only record what it would do.
	AutoArchivePreviewOnly      bool `json:"autoArchivePreviewOnly"`
	AutoArchiveProtectPinned    bool `json:"autoArchiveProtectPinned" default:"true"`
	AutoArchiveProtectFavorites bool `json:"autoArchiveProtectFavorites" default:"true"`
	// AutoArchiveProtectIDs are ids or their starts. AutoArchiveProtectWorkspaces are ids, or fragments of a path.
	AutoArchiveProtectIDs        []string `json:"autoArchiveProtectIds"`
	AutoArchiveProtectWorkspaces []string `json:"autoArchiveProtectWorkspaces"`

	// Backups go to BackupFolder by BackupSchedule. All of the last day's stay, and the last of this many days, weeks and months.
	BackupFolder      string `json:"backupFolder"`
	BackupSchedule    string `json:"backupSchedule" default:"off" choices:"off, hourly, daily, weekly"`
	BackupKeepDaily   int    `json:"backupKeepDaily" default:"7" min:"0" max:"365"`
	BackupKeepWeekly  int    `json:"backupKeepWeekly" default:"4" min:"0" max:"520"`
	BackupKeepMonthly int    `json:"backupKeepMonthly" default:"6" min:"0" max:"600"`
}

// Defaults are the settings of a home in which nothing was set.
func Defaults() (settings Settings) {
	for _, field := range settings.fields() {
		field.parse(field.tag.Get("default"))
	}
	return settings
}

// HasSchedule says whether any of auto-archive's jobs is switched on.
func (s Settings) HasSchedule() bool { return s.AutoArchive || s.AutoDropCache || s.AutoCleanSnapshots }

// SettingsPath is the settings file.
func SettingsPath(home layout.Home) string { return home.Keeper("settings.json") }

// ReadSettings reads the settings. With an error, whatever could not be read has its default.
func ReadSettings(home layout.Home) (Settings, error) {
	settings, path := Defaults(), SettingsPath(home)
	stored, err := readDocument(formatVersion, path)
	var bad []error
	for _, field := range settings.fields() {
		value := gjson.ParseBytes(stored[field.key()])
		if !value.Exists() {
			continue
		}
		if !field.parse(value.String()) || value.Type == gjson.Null {
			bad = append(bad, wording.New("setting-bad-in-file",
				"path", path, "key", field.key(), "value", value.Raw, "allowed", field.allowed()))
		}
	}
	return settings, errors.Join(append(bad, err)...)
}

// SetSetting stores one setting, given as the user types it. A file that cannot be read is left as it is.
func SetSetting(home layout.Home, key, text string) error {
	return SetSettings(home, map[string]string{key: text})
}

// SetSettings stores all these settings, or none.
func SetSettings(home layout.Home, texts map[string]string) error {
	values := map[string]any{}
	for key, text := range texts {
		field, err := new(Settings).field(key)
		if err != nil {
			return err
		}
		if !field.parse(text) {
			return wording.New("setting-bad", "key", field.key(), "value", text, "allowed", field.allowed())
		}
		if field.isFolder() && field.value.String() != "" {
			if err := CheckOutside(home, field.value.String()); err != nil {
				return err
			}
		}
		values[field.key()] = field.value.Interface()
	}
	return editDocument(home.Writer, SettingsPath(home), values)
}

// Proposal is what storing a value from another program's file would do.
type Proposal struct {
	// From and To are written as SetSetting takes them.
	From, To string
	Allowed  string
	Valid    bool
}

// Propose judges a value for a setting. Unlike typed text it must have the setting's JSON type, since the program
// that it comes from may have read "true" as off.
func (s Settings) Propose(key string, value gjson.Result) Proposal {
	field, err := s.field(key)
	if err != nil {
		return Proposal{}
	}
	before := field.json()
	valid := field.parse(value.String())
	sameType := before.Type == value.Type || before.IsBool() && value.IsBool()
	return Proposal{From: before.String(), To: field.json().String(), Allowed: field.allowed(), Valid: valid && sameType}
}

// SettingKey gives the usual spelling of a key.
func SettingKey(typed string) (string, error) {
	field, err := new(Settings).field(typed)
	return field.key(), err
}

func (s *Settings) field(key string) (field, error) {
	var keys []string
	for _, field := range s.fields() {
		if strings.EqualFold(field.key(), key) {
			return field, nil
		}
		keys = append(keys, field.key())
	}
	return field{}, wording.New("setting-unknown", "key", key, "known", strings.Join(keys, ", "))
}
