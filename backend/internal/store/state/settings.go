// Package state keeps what the user tells Keeper about a home: settings, stars and locks.
package state

import (
	"errors"
	"strings"

	"github.com/tidwall/gjson"

	"dsh-keeper/backend/internal/dsh/layout"
	"dsh-keeper/backend/internal/wording"
)

const (
	tenYearsDays  = 3650
	tenYearsHours = 24 * tenYearsDays
)

// Settings are a home's settings.
type Settings struct {
	ArchiveIdleHours         int
	ArchiveRecyclesSnapshots bool
	DeleteTo                 string
	MaxDeletePerRequest      int
	DeletePreTick            bool
	DeletePreTickHours       int
	SnapshotPreTick          bool
	SnapshotPreTickHours     int
	SpareMarkedGhosts        bool
	CheckAlerts              bool

	HideUngrouped               bool
	DSHArchiveRecyclesSnapshots bool
	SnapshotLimitMiB            int

	AlertApproval, AlertQuestion, AlertPlanReview, AlertFinished, AlertError bool
	AlertSound                                                               bool
	AlertRepeatMinutes                                                       int

	AutoArchive                  bool
	AutoArchiveIdleDays          int
	AutoDropCache                bool
	AutoDropCacheIdleDays        int
	AutoCleanSnapshots           bool
	AutoCleanSnapshotsIdleDays   int
	AutoArchiveCheckMinutes      int
	AutoArchiveMaxPerRun         int
	AutoArchivePreviewOnly       bool
	AutoArchiveProtectPinned     bool
	AutoArchiveProtectFavorites  bool
	AutoArchiveProtectIDs        []string
	AutoArchiveProtectWorkspaces []string
}

// Defaults are the settings of a home in which nothing was set.
func Defaults() Settings {
	return Settings{
		ArchiveIdleHours: 14 * 24, ArchiveRecyclesSnapshots: true,
		DeleteTo: "recycle", MaxDeletePerRequest: 500,
		DeletePreTickHours: 720, SnapshotPreTickHours: 720,
		CheckAlerts: true, HideUngrouped: true, SnapshotLimitMiB: 8,
		AlertApproval: true, AlertQuestion: true, AlertPlanReview: true, AlertFinished: true, AlertError: true,
		AlertSound: true, AlertRepeatMinutes: 5,
		AutoArchiveIdleDays: 14, AutoDropCacheIdleDays: 90, AutoCleanSnapshotsIdleDays: 30,
		AutoArchiveCheckMinutes: 30, AutoArchiveMaxPerRun: 50,
		AutoArchiveProtectPinned: true, AutoArchiveProtectFavorites: true,
		AutoArchiveProtectIDs: []string{}, AutoArchiveProtectWorkspaces: []string{},
	}
}

func (s *Settings) fields() []field {
	return []field{
		number("archiveIdleHours", &s.ArchiveIdleHours, 1, tenYearsHours),
		toggle("archiveRecyclesSnapshots", &s.ArchiveRecyclesSnapshots),
		choice("deleteTo", &s.DeleteTo, "recycle", "bin"),
		number("maxDeletePerRequest", &s.MaxDeletePerRequest, 1, 100_000),
		toggle("deletePreTick", &s.DeletePreTick),
		number("deletePreTickHours", &s.DeletePreTickHours, 1, tenYearsHours),
		toggle("snapshotPreTick", &s.SnapshotPreTick),
		number("snapshotPreTickHours", &s.SnapshotPreTickHours, 1, tenYearsHours),
		toggle("spareMarkedGhosts", &s.SpareMarkedGhosts),
		toggle("checkAlerts", &s.CheckAlerts),
		toggle("hideUngrouped", &s.HideUngrouped),
		toggle("dshArchiveRecyclesSnapshots", &s.DSHArchiveRecyclesSnapshots),
		number("snapshotLimitMiB", &s.SnapshotLimitMiB, 0, 1024),
		toggle("alertApproval", &s.AlertApproval),
		toggle("alertQuestion", &s.AlertQuestion),
		toggle("alertPlanReview", &s.AlertPlanReview),
		toggle("alertFinished", &s.AlertFinished),
		toggle("alertError", &s.AlertError),
		toggle("alertSound", &s.AlertSound),
		number("alertRepeatMinutes", &s.AlertRepeatMinutes, 0, 24*60),
		toggle("autoArchive", &s.AutoArchive),
		number("autoArchiveIdleDays", &s.AutoArchiveIdleDays, 1, tenYearsDays),
		toggle("autoDropCache", &s.AutoDropCache),
		number("autoDropCacheIdleDays", &s.AutoDropCacheIdleDays, 1, tenYearsDays),
		toggle("autoCleanSnapshots", &s.AutoCleanSnapshots),
		number("autoCleanSnapshotsIdleDays", &s.AutoCleanSnapshotsIdleDays, 1, tenYearsDays),
		number("autoArchiveCheckMinutes", &s.AutoArchiveCheckMinutes, 1, 24*60),
		number("autoArchiveMaxPerRun", &s.AutoArchiveMaxPerRun, 1, 500),
		toggle("autoArchivePreviewOnly", &s.AutoArchivePreviewOnly),
		toggle("autoArchiveProtectPinned", &s.AutoArchiveProtectPinned),
		toggle("autoArchiveProtectFavorites", &s.AutoArchiveProtectFavorites),
		list("autoArchiveProtectIds", &s.AutoArchiveProtectIDs),
		list("autoArchiveProtectWorkspaces", &s.AutoArchiveProtectWorkspaces),
	}
}

// SettingsPath is the settings file.
func SettingsPath(home layout.Home) string { return home.Keeper("settings.json") }

// ReadSettings reads the settings. With an error, whatever could not be read has its default.
func ReadSettings(home layout.Home) (Settings, error) {
	settings, path := Defaults(), SettingsPath(home)
	stored, err := readDocument(path)
	var bad []error
	for _, field := range settings.fields() {
		value := gjson.ParseBytes(stored[field.key])
		if !value.Exists() {
			continue
		}
		if _, ok := field.parse(value.String()); !ok || value.Type == gjson.Null {
			bad = append(bad, wording.New("setting-bad-in-file",
				"path", path, "key", field.key, "value", value.Raw, "allowed", field.allowed))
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
		value, ok := field.parse(text)
		if !ok {
			return wording.New("setting-bad", "key", field.key, "value", text, "allowed", field.allowed)
		}
		values[field.key] = value
	}
	return editDocument(SettingsPath(home), values)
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
	_, valid := field.parse(value.String())
	sameType := before.Type == value.Type || before.IsBool() && value.IsBool()
	return Proposal{From: before.String(), To: field.json().String(), Allowed: field.allowed, Valid: valid && sameType}
}

// SettingKey gives the usual spelling of a key.
func SettingKey(typed string) (string, error) {
	field, err := new(Settings).field(typed)
	return field.key, err
}

func (s *Settings) field(key string) (field, error) {
	var keys []string
	for _, field := range s.fields() {
		if strings.EqualFold(field.key, key) {
			return field, nil
		}
		keys = append(keys, field.key)
	}
	return field{}, wording.New("setting-unknown", "key", key, "known", strings.Join(keys, ", "))
}
