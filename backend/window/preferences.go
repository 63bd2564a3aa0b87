package window

import (
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"dsh-keeper/backend/internal/fsx"
	"dsh-keeper/backend/internal/system/logbook"
	"dsh-keeper/backend/internal/wording"
)

const (
	preferencesVersion = 1
	followSystem       = "system"
)

type storedPreferences struct {
	Version int `json:"version"`
	// Home is the picked home, or empty for DSH's own.
	Home string `json:"home"`
	Preferences
}

// normalize replaces invalid values with defaults. The page validates the panel and the columns itself.
func (p *storedPreferences) normalize() {
	p.Version = preferencesVersion
	if !slices.Contains([]string{wording.English, wording.Chinese}, p.Language) {
		p.Language = followSystem
	}
	if !slices.Contains([]string{"light", "dark"}, p.Theme) {
		p.Theme = followSystem
	}
	p.Panel = cmp.Or(p.Panel, "start")
}

type preferenceFile struct {
	mutex  sync.Mutex
	values storedPreferences
	// keys holds the file as it was read, so that keys unknown to this version survive.
	keys map[string]json.RawMessage
	// unreadable says that the file is damaged or too new, and must be set aside before the first write.
	unreadable bool
}

func preferencesPath() (string, error) {
	folder, err := os.UserConfigDir()
	return filepath.Join(folder, "dsh-keeper", "preferences.json"), err
}

// loadPreferences never fails: what cannot be read falls back to the defaults.
func loadPreferences() *preferenceFile {
	file := &preferenceFile{}
	if path, err := preferencesPath(); err == nil {
		text, err := fsx.ReadVersioned(path, preferencesVersion, &file.values)
		if err != nil {
			logbook.Log().Warn("cannot use all of the preferences", "error", err)
			file.unreadable = true
		}
		_ = json.Unmarshal(text, &file.keys)
	}
	file.values.normalize()
	return file
}

func (f *preferenceFile) get() storedPreferences {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	return f.values
}

func (f *preferenceFile) update(edit func(*storedPreferences)) error {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	edit(&f.values)
	f.values.normalize()

	path, err := preferencesPath()
	if err != nil {
		return err
	}
	if f.unreadable && fsx.Exists(path) {
		if err := setAside(path); err != nil {
			return err
		}
	}
	f.unreadable = false
	text, err := json.Marshal(f.values)
	if err != nil {
		return err
	}
	if err := json.Unmarshal(text, &f.keys); err != nil {
		return err
	}
	return fsx.WriteJSON(path, f.keys)
}

func setAside(path string) error {
	for number := 1; ; number++ {
		if aside := fmt.Sprintf("%s.unreadable-%d", path, number); !fsx.Exists(aside) {
			return fsx.Move(path, aside)
		}
	}
}
