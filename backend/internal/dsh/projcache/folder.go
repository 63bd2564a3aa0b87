package projcache

import (
	"bytes"
	"context"
	"errors"
	"io/fs"
	"os"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/tidwall/gjson"

	"dsh-keeper/backend/internal/fsx"
)

// ReadFolder reads the records that have a file each, and the residue beside them, by file name.
// A file that has not changed since the earlier result is not read again.
func ReadFolder(ctx context.Context, folder string, earlier map[string]*Record) (map[string]*Record, error) {
	files, err := listFolder(folder)
	if err != nil {
		return nil, err
	}
	read := make([]*Record, len(files))
	err = fsx.OnAllCores(ctx, len(files), func(i int) { read[i] = readRecord(folder, files[i], earlier[files[i].name]) })
	if err != nil {
		return nil, err
	}
	records := make(map[string]*Record, len(files))
	for i, file := range files {
		records[file.name] = read[i]
	}
	return records, nil
}

type folderFile struct {
	name, id string
	residue  bool
}

// parseName takes <id>.json, and what DSH leaves behind: <id>.json.bak.<time> and <id>.json.deleting.
func parseName(name string) (file folderFile, ok bool) {
	id, suffix, found := strings.Cut(name, ".json")
	at, isBackup := strings.CutPrefix(suffix, ".bak.")
	residue := suffix == ".deleting" || isBackup && at != "" && !strings.Contains(at, "\n")
	isID := id != "" && strings.TrimLeft(id, idCharacters) == ""
	return folderFile{name: name, id: id, residue: residue}, found && isID && (residue || suffix == "")
}

const idCharacters = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_-"

func listFolder(folder string) ([]folderFile, error) {
	entries, err := os.ReadDir(folder)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	var files []folderFile
	for _, entry := range entries {
		if file, ok := parseName(entry.Name()); ok && entry.Type().IsRegular() {
			files = append(files, file)
		}
	}
	return files, err
}

// readRecord never fails: as in DSH, a file that cannot be read describes no conversation.
func readRecord(folder string, file folderFile, earlier *Record) *Record {
	record := &Record{ID: file.id, Path: fsx.Child(folder, file.name)}
	// One that has changed since the last look is likely to be saved again.
	if earlier != nil {
		if earlier.Stamp == fsx.StampOf(record.Path) {
			return earlier
		}
		fsx.AwaitSaves(record.Path)
	}
	if !file.residue {
		if text, stamp, err := fsx.ReadStampedText(record.Path); err == nil {
			record.Stamp, record.Bytes = stamp, stamp.Size
			if parsed := *record; parsed.parseFile(text) {
				return &parsed
			}
			return record
		}
	}
	record.Stamp = fsx.StampOf(record.Path)
	record.Bytes = record.Stamp.Size
	return record
}

func (r *Record) parseFile(text []byte) (ok bool) {
	decoder := jsontext.NewDecoder(bytes.NewBuffer(text), tolerant...)
	var version int64
	_, err := members(decoder, func(name []byte) error {
		switch string(name) {
		case "record":
			_, err := r.parse(decoder)
			return err
		case "version":
			return withValue(decoder, func(value gjson.Result) { version = value.Int() })
		}
		return skip(decoder)
	})
	return err == nil && atEnd(decoder) && version >= oldestVersion && version <= newestVersion
}
