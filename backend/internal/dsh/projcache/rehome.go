package projcache

import (
	"encoding/json"
	"path/filepath"

	"github.com/tidwall/gjson"
	"github.com/tidwall/sjson"

	"dsh-keeper/backend/internal/dsh/layout"
	"dsh-keeper/backend/internal/fsx"
)

const emptySingle = `{"unit":{"name":"session_projcache","version":3},"global":null,"tables":{"sessions":{}}}`

// Rehome gives these ids' records their new cwd, without which DSH would ignore them. DSH must be stopped.
func Rehome(home layout.Home, cwds map[string]string) error { return editRecords(home, cwds, withCwd) }

// editRecords passes these ids' records in both layouts through edit, with the path of the record in the text.
func editRecords[V any](home layout.Home, values map[string]V, edit func(text []byte, record string, value V) []byte) error {
	if len(values) == 0 {
		return nil
	}
	for id, value := range values {
		path, ok := Copy{File: id + ".json"}.pathIn(home)
		if text, err := fsx.ReadText(path); ok && err == nil && fsx.IsJSON(text) {
			if err := home.Writer.WriteFile(path, edit(text, "record.", value)); err != nil {
				return err
			}
		}
	}
	return editSingle(home.Writer, home.CacheFile(), nil, func(id string, record []byte) []byte {
		if value, named := values[id]; named {
			return edit(record, "", value)
		}
		return record
	})
}

func withCwd(text []byte, record, cwd string) []byte {
	if !gjson.GetBytes(text, record+"identity").IsObject() {
		return text
	}
	// Neither fails on an object.
	text, _ = sjson.SetBytes(text, record+"identity.cwd", cwd)
	text, _ = sjson.DeleteBytes(text, record+"rows.workingDirectory")
	return text
}

type row[T any] struct {
	Ver uint32 `json:"ver"`
	Seq uint32 `json:"seq"`
	Val T      `json:"val"`
}

// listing is the part of a record that DSH's list shows.
type listing struct {
	Identity struct {
		FormatVersion       *uint16 `json:"formatVersion,omitempty"`
		CreatedAt           uint64  `json:"createdAt"`
		Cwd                 string  `json:"cwd,omitempty"`
		IsSeeded            *bool   `json:"isSeeded,omitempty"`
		InheritedEventCount *uint32 `json:"inheritedEventCount,omitempty"`
	} `json:"identity"`
	Rows struct {
		Title    *row[*string] `json:"title,omitempty"`
		Metadata *row[struct {
			Blank        bool    `json:"blank"`
			LastPromptAt *uint64 `json:"lastPromptAt"`
		}] `json:"sessionListMetadata,omitempty"`
	} `json:"rows"`
}

// maxSafeInteger is the largest number that DSH's schema takes.
const maxSafeInteger = 1<<53 - 1

// Adopt makes from another home's record one for this home's layout and for another cwd. It takes only what the list
// shows, and checks the types, because one malformed record stops DSH from starting.
func (c Copy) Adopt(home layout.Home, cwd string) (adopted Copy, ok bool) {
	file := struct {
		Version int     `json:"version"`
		Record  listing `json:"record"`
	}{Version: oldestVersion}
	var into any = &file
	if c.File == "" {
		into = &file.Record
	}
	if c.File != "" && c.File != c.ID+".json" || json.Unmarshal(c.Data, into) != nil || file.Record.Identity.CreatedAt > maxSafeInteger {
		return Copy{}, false
	}
	file.Record.Identity.Cwd, adopted.ID = cwd, c.ID
	var from any = file.Record
	if fsx.Exists(home.CacheFolder()) {
		from, adopted.File = file, c.ID+".json"
	}
	adopted.Data, _ = json.Marshal(from)
	return adopted, true
}

// start makes the single file in a home that has no cache yet. Every DSH reads that one, or seeds its folder from it.
func start(home layout.Home) error {
	if fsx.Exists(home.CacheFile()) || fsx.Exists(filepath.Dir(home.CacheFolder())) {
		return nil
	}
	return home.Writer.WriteJSON(home.CacheFile(), json.RawMessage(emptySingle))
}
