package projcache

import (
	"bytes"
	"errors"
	"math"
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
	err := untilUnchanged(home.CacheFile(), func() error {
		clear(copies)
		return walk(home.CacheFile(), walker{record: whole(func(id string, value jsontext.Value) error {
			if ids[id] {
				copies[id] = []Copy{{ID: id, Data: bytes.Clone(value)}}
			}
			return nil
		})})
	})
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
			if err := home.Writer.Remove(path); err != nil {
				return err
			}
		}
	}
	for _, record := range add {
		if record.File == "" && record.isWellFormed() {
			addShared[record.ID] = record.Data
		} else if path, ok := record.pathIn(home); ok && fsx.Exists(home.CacheFolder()) && !fsx.Exists(path) {
			if err := home.Writer.WriteFile(path, record.Data); err != nil {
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
	return editSingle(home.Writer, home.CacheFile(), addShared, func(id string, record []byte) []byte {
		if dropShared[id] {
			return addShared[id]
		}
		return record
	})
}

// pathIn checks the name, which may come from a manifest that someone else made.
func (c Copy) pathIn(home layout.Home) (string, bool) {
	_, ok := parseName(c.File)
	return filepath.Join(home.CacheFolder(), c.File), ok && filepath.Base(c.File) == c.File
}

// isWellFormed holds a record to DSH's schema, because one malformed record in the single file stops DSH from starting.
func (c Copy) isWellFormed() bool {
	if !fsx.IsJSON(c.Data) {
		return false
	}
	record := gjson.ParseBytes(c.Data)
	identity, rows := record.Get("identity"), record.Get("rows")
	isCount := func(value gjson.Result) bool { return isInteger(value, 0) }
	optional := func(key string, fits func(gjson.Result) bool) bool {
		return !identity.Get(key).Exists() || fits(identity.Get(key))
	}
	ok := rows.IsObject() && isCount(identity.Get("createdAt")) && hasUniqueKeys(record) && hasUniqueKeys(identity) &&
		optional("cwd", func(cwd gjson.Result) bool { return cwd.Type == gjson.String }) &&
		optional("formatVersion", isCount) && optional("inheritedEventCount", isCount) && optional("isSeeded", gjson.Result.IsBool)
	for _, row := range rows.ForEach {
		ok = ok && isCount(row.Get("ver")) && isInteger(row.Get("seq"), -1) && row.Get("val").Exists() && hasUniqueKeys(row)
	}
	return ok
}

func isInteger(value gjson.Result, least float64) bool {
	return value.Type == gjson.Number && value.Num == math.Trunc(value.Num) && value.Num >= least && value.Num <= maxSafeInteger
}

// hasUniqueKeys matters because Keeper reads the first of two, and DSH the last.
func hasUniqueKeys(object gjson.Result) bool {
	count := 0
	for range object.ForEach {
		count++
	}
	return count == len(object.Map())
}

func isBroken(err error) bool {
	return errors.Is(err, ErrBroken) || errors.Is(err, fsx.ErrTooDeep)
}
