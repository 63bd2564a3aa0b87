package mend

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"hash/maphash"
	"io/fs"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"dsh-keeper/backend/internal/dsh/sessionlog"
	"dsh-keeper/backend/internal/dsh/surface"
	"dsh-keeper/backend/internal/wording"
)

// Fault is something wrong, with what a repair does about it.
type Fault struct{ Why, Repair *wording.Reason }

// NewFault gives the sentences of a code, and of that code with "-repair".
func NewFault(code string, values ...string) Fault {
	return Fault{wording.New(code, values...), wording.New(code+"-repair", values...)}
}

// Report is what one file holds, and what is wrong in it.
type Report struct {
	Path string
	// Header is its header line, or nil. Format is the header's, or else the name's.
	Header []byte
	Format int
	// Faults are those among its events. Those of its framing end when it is written anew.
	Faults []Fault
	// Dropped counts the lines that a repair leaves out. None of them is a message.
	Dropped int
	// Unknown names the event types for which this DSH may refuse it, and which a later DSH may know.
	Unknown []string
	// Fatal says why it cannot be mended without loss, and Unread why Keeper cannot judge it at all.
	Fatal, Unread *wording.Reason
	// Misframed is why DSH cannot read its frames or lines, or nil.
	Misframed *wording.Reason

	FirstTime, LastTime int64
	Title               string
	seeded, subagent    bool

	rows []row
	runs []*run
}

// row is one line of events.
type row struct {
	seq, count int
	hash       uint64
	// real is a message or tool result that is none of DSH's closing events, and closing one of those.
	real, closing bool
	// afterJunk says that something unreadable came just before it.
	afterJunk bool
}

var hashSeed = maphash.MakeSeed()

// Examine reads a file whatever its framing, and tries out its repair.
func Examine(ctx context.Context, path string) *Report {
	name, isLog := sessionlog.ParseName(filepath.Base(path))
	if !isLog {
		name, _ = sessionlog.ParseCopyName(filepath.Base(path))
	}
	r := &Report{Path: path, Format: name.Format}
	junk, afterJunk, unnumbered := 0, false, false
	garbled, err := sessionlog.ReadLoosely(ctx, path, func(line []byte) error {
		switch kind := typeOf(line); {
		case kind == "session" && r.Header == nil && gjson.GetBytes(line, "id").Str != "":
			r.Header, r.Format = bytes.Clone(line), int(gjson.GetBytes(line, "version").Int())
		case knownTypes[kind] && kind != "session" && !isEvent(kind, line) && gjson.ValidBytes(line):
			unnumbered = true
		case !isEvent(kind, line):
			junk, afterJunk = junk+1, true
		default:
			r.add(kind, line, afterJunk)
			afterJunk = false
		}
		return nil
	})
	if garbled && len(r.rows) > 0 {
		r.rows[0].afterJunk = true
	}
	// A line in the header's place is what is left of the header.
	if r.Header == nil && len(r.rows) > 0 && r.rows[0].afterJunk && !garbled {
		junk--
	}
	if r.Dropped = junk; junk > 0 {
		r.Faults = append(r.Faults, NewFault("mend-junk", "path", path, "count", strconv.Itoa(junk)))
	}
	if err == nil && unnumbered {
		err = wording.New("mend-unnumbered", "path", path)
	} else if err == nil {
		_, misframed := sessionlog.Scan(ctx, path, sessionlog.Cursor{}, func([]byte) error { return nil })
		r.Misframed, err = wording.Of(misframed), r.try(ctx)
	}
	_, unreadable := errors.AsType[*fs.PathError](err)
	if why := wording.Of(err); why != nil && (unreadable || ctx.Err() != nil || sessionlog.IsPastLimit(why) || why.Code == "file-changed-meanwhile") {
		r.Unread = why
	} else {
		r.Fatal = why
	}
	return r
}

func (r *Report) try(ctx context.Context) error {
	switch {
	case r.Format > sessionlog.NewestFormat:
		r.Unread = wording.New("log-too-new", "path", r.Path, "version", strconv.Itoa(r.Format))
		return nil
	case r.IsEmpty():
		return wording.New("mend-nothing", "path", r.Path)
	}
	if err := r.arrange(); err != nil {
		return err
	}
	trial := r.newWriter(r.RebuildHeader("trial", "", 0), false, func([]byte) error { return nil })
	err := trial.run(ctx)
	if trial.markers > 0 {
		r.Faults = append(r.Faults, NewFault("mend-marker", "path", r.Path, "count", strconv.Itoa(trial.markers)))
	}
	if trial.orphans > 0 {
		r.Faults = append(r.Faults, NewFault("mend-orphan", "path", r.Path, "count", strconv.Itoa(trial.orphans)))
	}
	return err
}

func typeOf(line []byte) string { return gjson.GetBytes(line, "type").Str }

func isEvent(kind string, line []byte) bool {
	seq, count := surface.Numbering(kind, line)
	return kind != "" && line[0] == '{' && seq.Type == gjson.Number && seq.Int() >= 0 && seq.Num < 1<<53 && count > 0 && gjson.ValidBytes(line)
}

func (r *Report) add(kind string, line []byte, afterJunk bool) {
	seq, count := surface.Numbering(kind, line)
	added := row{seq: int(seq.Int()), count: count, hash: maphash.Bytes(hashSeed, line), afterJunk: afterJunk}
	inherited := kind == "session/end-seed" && gjson.GetBytes(line, "data.inherited").Bool()
	added.closing = kind == "turn/end" || kind == "step/end" || kind == "session/end-seed" && !inherited ||
		kind == "tool/result" && strings.HasPrefix(gjson.GetBytes(line, "data.message.id").Str, "interrupted-tool-result-")
	added.real = inherited || messageTypes[kind] && !added.closing
	r.rows = append(r.rows, added)

	time := gjson.GetBytes(line, "time").Int()
	r.FirstTime, r.LastTime = cmp.Or(r.FirstTime, time), max(r.LastTime, time)
	r.seeded, r.subagent = r.seeded || inherited, r.subagent || kind == "subagent/descriptor"
	if kind == "session/title" {
		r.Title = gjson.GetBytes(line, "data.title").Str
	}
	if isUnknown(kind, line) {
		r.noteUnknown(kind)
	}
}

// ID is the header's, or empty.
func (r *Report) ID() string { return gjson.GetBytes(r.Header, "id").Str }

// IsEmpty says that nothing of a log is in the file.
func (r *Report) IsEmpty() bool { return r.Header == nil && len(r.rows) == 0 }

// Lacks counts another copy's lines that this one does not have. With 0, it contains the other.
func (r *Report) Lacks(other *Report) int {
	own := make(map[uint64]bool, len(r.rows))
	for _, row := range r.rows {
		own[row.hash] = true
	}
	return len(slices.DeleteFunc(slices.Clone(other.rows), func(row row) bool { return own[row.hash] || row.closing }))
}
