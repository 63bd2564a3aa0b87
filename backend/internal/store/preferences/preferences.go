// Package preferences stores what belongs to the user and not to a home. Only the window writes it.
package preferences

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

const version = 1

// FollowSystem is the language or the theme that the system has.
const FollowSystem = "system"

// Preferences are those that the page sets.
type Preferences struct {
	// Language is system, en or zh-CN.
	Language string `json:"language"`
	// Theme is system, light or dark.
	Theme string `json:"theme"`
	// Panel is the id of the one shown last.
	Panel string `json:"panel"`
	// Columns is the table's layout as the page stored it, or null. The page repairs a damaged one.
	Columns any `json:"columns"`
}

// Size is the window's, before the screen's scale. It is zero until the window has been closed once.
type Size struct {
	Width     int  `json:"width"`
	Height    int  `json:"height"`
	Maximised bool `json:"maximised"`
	// Corner is the top left one, on the desktop that all monitors make up.
	Corner *Point `json:"corner,omitempty"`
}

// Point is in the system's own units, which on Windows are pixels after the scale.
type Point struct {
	X int `json:"x"`
	Y int `json:"y"`
}

// Stored is the whole file.
type Stored struct {
	Version int `json:"version"`
	// Home is the picked home, or empty for DSH's own.
	Home string `json:"home"`
	Size Size   `json:"size,omitzero"`
	Preferences
}

// normalize replaces invalid values with defaults. The page validates the panel and the columns itself.
func (p *Stored) normalize() {
	p.Version = version
	if !slices.Contains(wording.Languages, p.Language) {
		p.Language = FollowSystem
	}
	if !slices.Contains([]string{"light", "dark"}, p.Theme) {
		p.Theme = FollowSystem
	}
	p.Panel = cmp.Or(p.Panel, "start")
}

// File is the preferences as they were read, with this process's changes.
type File struct {
	writer fsx.Writer
	mutex  sync.Mutex
	values Stored
	// keys holds the file as it was read, so that keys unknown to this version survive.
	keys map[string]json.RawMessage
	// unreadable says that the file is damaged or too new, and must be set aside before the first write.
	unreadable bool
}

func preferencesPath() (string, error) {
	folder, err := os.UserConfigDir()
	return filepath.Join(folder, "dsh-keeper", "preferences.json"), err
}

// Load never fails: what cannot be read falls back to the defaults.
func Load(writer fsx.Writer) *File {
	file := &File{writer: writer}
	if path, err := preferencesPath(); err == nil {
		text, err := fsx.ReadVersioned(path, version, &file.values)
		if err != nil {
			logbook.Log().Warn("cannot use all of the preferences", "error", err)
			file.unreadable = true
		}
		_ = json.Unmarshal(text, &file.keys)
	}
	file.values.normalize()
	return file
}

// Get reads nothing.
func (f *File) Get() Stored {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	return f.values
}

// Update saves a change, which holds for this process even if it cannot be written.
func (f *File) Update(edit func(*Stored)) error {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	edit(&f.values)
	f.values.normalize()

	path, err := preferencesPath()
	if err != nil {
		return err
	}
	if f.unreadable && fsx.Exists(path) {
		if err := setAside(f.writer, path); err != nil {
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
	return f.writer.WriteJSON(path, f.keys)
}

func setAside(writer fsx.Writer, path string) error {
	for number := 1; ; number++ {
		if aside := fmt.Sprintf("%s.unreadable-%d", path, number); !fsx.Exists(aside) {
			return writer.Move(path, aside)
		}
	}
}
