package snapshot

import (
	"bytes"
	"errors"
	"io/fs"
	"path/filepath"
	"time"

	"github.com/tidwall/gjson"

	"dsh-keeper/backend/internal/fsx"
	"dsh-keeper/backend/internal/lazy"
)

var sumShape = lazy.Regexp(`^[0-9a-f]{64}$`)

// Content is what a file held. The zero Content says nothing.
type Content struct {
	Absent bool
	Sum    string
}

// Record is one file as one call found it.
type Record struct {
	Turn int
	// Seq and Time are those of the call's event. Seq is void once DSH has migrated the log.
	Seq, Time  int64
	Tool, Path string
	Before     Content

	// CallID and what follows are the bridge's. A record without one is the forge's, which may have copied the file
	// too late, and for a call that then failed.
	CallID string
	After  Content
	Mode   fs.FileMode
	// ChangedAt is when the file had last changed in any way or, if there was none, the nearest folder above it.
	ChangedAt int64
	// Skipped says that the file was over the limit, so that only its checksum was kept.
	Skipped bool
	Failed  bool

	folder string
}

// Manifest is the file of a folder's records.
func Manifest(folder string) string { return filepath.Join(folder, "manifest.jsonl") }

// Read gives a folder's records in order. Like the forge, it passes over lines that do not parse.
func Read(folder string) ([]*Record, error) {
	manifest, err := fsx.ReadText(Manifest(folder))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	type call struct {
		turn      int
		seq, time int64
		id, path  string
	}
	var records []*Record
	begun := map[call]*Record{}
	for line := range bytes.Lines(manifest) {
		if fsx.IsTooDeep(line) {
			return nil, fsx.TooDeep(Manifest(folder))
		}
		fields := gjson.ParseBytes(line)
		if !fields.IsObject() || !fsx.IsJSON(line) {
			continue
		}
		record := parseRecord(fields, folder)
		// The bridge writes a line before the call, and writes it again afterwards with what the file became.
		key := call{record.Turn, record.Seq, record.Time, record.CallID, record.Path}
		if first := begun[key]; first != nil && fields.Get("after").Exists() {
			*first = *record
			delete(begun, key)
			continue
		}
		records, begun[key] = append(records, record), record
	}
	return records, err
}

func parseRecord(fields gjson.Result, folder string) *Record {
	record := &Record{
		Turn: int(fields.Get("turn").Int()), Seq: fields.Get("seq").Int(), Time: milliseconds(fields.Get("time")),
		Tool: fields.Get("tool").Str, Path: fields.Get("path").Str, CallID: fields.Get("callId").Str,
		Before: content(fields.Get("blob")), After: content(fields.Get("after")), ChangedAt: fields.Get("changed").Int(),
		Mode: fs.FileMode(fields.Get("mode").Uint()).Perm(), Failed: fields.Get("failed").Bool(), folder: folder,
	}
	// The forge would read a line with a path and no blob as "there was no file", and delete it.
	if skipped := fields.Get("skipped"); skipped.IsObject() {
		record.Skipped, record.Path, record.Seq = true, skipped.Get("path").Str, skipped.Get("seq").Int()
		record.Before = content(skipped.Get("sha256"))
	}
	return record
}

func content(value gjson.Result) Content {
	if sumShape().MatchString(value.Str) {
		return Content{Sum: value.Str}
	}
	return Content{Absent: value.Raw == "null"}
}

// milliseconds takes both spellings: the forge writes a number, and its README shows a date.
func milliseconds(value gjson.Result) int64 {
	if date, err := time.Parse(time.RFC3339, value.Str); err == nil {
		return date.UnixMilli()
	}
	return value.Int()
}
