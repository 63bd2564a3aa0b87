// Package logrepair writes a log without what keeps DSH from loading or continuing it. The rules say what that is, and how
// each breach ends. It makes up no message and no tool's answer, and cuts off no later turn.
package logrepair

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"hash/maphash"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"dsh-keeper/backend/internal/dsh/event"
	"dsh-keeper/backend/internal/dsh/rules"
	"dsh-keeper/backend/internal/dsh/sessionlog"
	"dsh-keeper/backend/internal/fsx"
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
	Losses
	// Unknown names the event types of a plugin, for which DSH 0.1 refuses it unless the plugin has declared them.
	Unknown []string
	// Left is a breach that no repair ends, or nil.
	Left *wording.Reason
	// Fatal says why it cannot be repaired without loss, and Unread why Keeper cannot judge it at all.
	Fatal, Unread *wording.Reason
	// Misframed is why DSH cannot read its frames or lines, or nil.
	Misframed *wording.Reason

	FirstTime, LastTime int64
	Title               string
	// Clues are what its events say of a lost header.
	Clues

	// upgraded says that DSH 0.2 must take it, and thorough that its order is put right for 0.2 in any case.
	upgraded, thorough bool
	cuts               int

	lateResults
	rows []row
	runs []*run
}

// Losses is what a repair takes out of a log.
type Losses struct {
	// Dropped counts junk, and the endings that a second writer added. None of those lines is a message.
	Dropped int
	// Refused counts the events that DSH cannot take where they stand, and Results the tool results among them.
	Refused, Results int
	// Fields counts the values that go from events that stay.
	Fields int
}

// Reasons gives a sentence for each kind of loss.
func (l Losses) Reasons() (all []*wording.Reason) {
	add := func(code string, count int) {
		if count > 0 {
			all = append(all, wording.New(code, "count", strconv.Itoa(count)))
		}
	}
	add("repair-loses-lines", l.Dropped)
	add("repair-loses-results", l.Results)
	add("repair-loses-events", l.Refused-l.Results)
	add("repair-loses-fields", l.Fields)
	return all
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

// Examine reads a file whatever its framing, and tries out its repair. An upgraded home is one that DSH 0.2 uses.
func Examine(ctx context.Context, path string, upgraded bool) *Report {
	name, isLog := sessionlog.ParseName(filepath.Base(path))
	if !isLog {
		name, _ = sessionlog.ParseCopyName(filepath.Base(path))
	}
	r := &Report{Path: path, Format: name.Format, upgraded: upgraded, lateResults: lateResults{lateRows: map[int][]int{}}}
	junk, afterJunk, unnumbered := 0, false, false
	garbled, err := sessionlog.ReadLoosely(ctx, path, func(line []byte) error {
		switch kind := event.Type(line); {
		case kind == event.Header && r.Header == nil && fsx.IsJSON(line) && gjson.GetBytes(line, "id").Str != "":
			r.Header, r.Format = bytes.Clone(line), int(gjson.GetBytes(line, "version").Int())
		case rules.IsKnown(kind) && !isEvent(kind, line) && fsx.IsJSON(line):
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
	if why := wording.Of(err); why != nil && (fsx.IsUnreadable(err) || ctx.Err() != nil || sessionlog.IsPastLimit(why) || errors.Is(why, errChanged)) {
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
	header := r.Header
	if header == nil {
		header = r.RebuildHeader(Identity{ID: "trial"})
	}
	ignore := func([]byte) error { return nil }
	r.thorough = len(r.Faults) > 0
	trial, err := r.rewrite(ctx, header, false, ignore)
	if err == nil && !r.thorough && (len(trial.allFaults()) > 0 || trial.left != nil) {
		r.thorough = true
		trial, err = r.rewrite(ctx, header, false, ignore)
	}
	r.Faults, r.Unknown, r.Left = append(r.Faults, trial.allFaults()...), trial.unknown, trial.left
	r.Dropped, r.Refused, r.Results, r.Fields = r.Dropped+trial.lost.Dropped, trial.lost.Refused, trial.lost.Results, trial.lost.Fields
	return err
}

func isEvent(kind string, line []byte) bool {
	seq, count := event.Numbering(kind, line)
	return kind != "" && line[0] == '{' && seq.Type == gjson.Number && seq.Int() >= 0 && seq.Num < 1<<53 && count > 0 && fsx.IsJSON(line)
}

func (r *Report) add(kind string, line []byte, afterJunk bool) {
	seq, count := event.Numbering(kind, line)
	added := row{seq: int(seq.Int()), count: count, hash: maphash.Bytes(hashSeed, line), afterJunk: afterJunk}
	isCut := event.IsCut(kind, line)
	added.closing = kind == "turn/end" || kind == "step/end" || kind == "session/end-seed" && !isCut ||
		kind == "tool/result" && strings.HasPrefix(gjson.GetBytes(line, "data.message.id").Str, "interrupted-tool-result-")
	added.real = isCut || rules.IsMessage(kind, line) && !added.closing
	r.collectClues(kind, line, added)
	r.observe(kind, line, len(r.rows), added.closing)
	r.rows = append(r.rows, added)

	time := event.Time(kind, line)
	r.FirstTime, r.LastTime = cmp.Or(r.FirstTime, time), max(r.LastTime, time)
	if isCut {
		r.cuts++
	}
	if event.IsTitle(kind) {
		r.Title = event.TitleIn(line).Text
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
