package projcache

import (
	"bytes"
	"errors"
	"path/filepath"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/tidwall/gjson"

	"dsh-keeper/backend/internal/dsh/layout"
	"dsh-keeper/backend/internal/fsx"
)

// Copy is one record's bytes, kept outside the cache.
type Copy struct {
	ID string `json:"id"`
	// File is the name of its own file, or empty for a record of the single file.
	File string `json:"file,omitempty"`
	Data []byte `json:"data"`
}

// CopyOut copies all that the cache holds about these ids, by id. A broken single file gives no records.
func CopyOut(home layout.Home, ids map[string]bool) (map[string][]Copy, error) {
	copies := map[string][]Copy{}
	err := walk(home.CacheFile(), walker{record: func(id string, value jsontext.Value) error {
		if ids[id] {
			copies[id] = []Copy{{ID: id, Data: bytes.Clone(value)}}
		}
		return nil
	}})
	if isBroken(err) {
		clear(copies)
	} else if err != nil {
		return nil, err
	}
	files, err := listFolder(home.CacheFolder())
	if err != nil {
		return nil, err
	}
	for _, file := range files {
		if ids[file.id] {
			data, err := fsx.ReadFile(filepath.Join(home.CacheFolder(), file.name))
			if err != nil {
				return nil, err
			}
			copies[file.id] = append(copies[file.id], Copy{ID: file.id, File: file.name, Data: data})
		}
	}
	return copies, nil
}

// Edit removes the records that drop are copies of, and puts back those of add that are absent. DSH must be stopped.
// It never creates the folder, because that would keep DSH from seeding it from the single file.
func Edit(home layout.Home, drop, add []Copy) error {
	dropShared, addShared := map[string]bool{}, map[string][]byte{}
	for _, record := range drop {
		if record.File == "" {
			dropShared[record.ID] = true
		} else if path, ok := record.pathIn(home); ok {
			if err := fsx.Remove(path); err != nil {
				return err
			}
		}
	}
	for _, record := range add {
		if record.File == "" && record.isWellFormed() {
			addShared[record.ID] = record.Data
		} else if path, ok := record.pathIn(home); ok && fsx.Exists(home.CacheFolder()) && !fsx.Exists(path) {
			if err := fsx.WriteFile(path, record.Data); err != nil {
				return err
			}
		}
	}
	if len(addShared) > 0 {
		if err := start(home); err != nil {
			return err
		}
	}
	if len(dropShared)+len(addShared) == 0 {
		return nil
	}
	return editSingle(home.CacheFile(), addShared, func(id string, record []byte) []byte {
		if dropShared[id] {
			return nil
		}
		return record
	})
}

// pathIn checks the name, which may come from a manifest that someone else made.
func (c Copy) pathIn(home layout.Home) (string, bool) {
	return filepath.Join(home.CacheFolder(), c.File), recordFile.MatchString(c.File) && filepath.Base(c.File) == c.File
}

// isWellFormed guards the single file, where one malformed record makes DSH refuse them all.
func (c Copy) isWellFormed() bool {
	record := gjson.ParseBytes(c.Data)
	return fsx.IsJSON(c.Data) && record.Get("identity.createdAt").Type == gjson.Number && record.Get("rows").IsObject()
}

func isBroken(err error) bool {
	return errors.Is(err, ErrBroken) || errors.Is(err, fsx.ErrTooDeep)
}
