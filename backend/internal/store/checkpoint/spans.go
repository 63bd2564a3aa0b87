package checkpoint

import (
	"bytes"
	"cmp"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"time"

	"dsh-keeper/backend/internal/dsh/layout"
	"dsh-keeper/backend/internal/fsx"
	"dsh-keeper/backend/internal/wording"
)

// heartbeat is at most how long the bridge leaves a file untouched while one of its spans is open.
const heartbeat = 10 * time.Second

// Span is a stretch of time in which a tool could change a workspace. The bridge writes its line again whenever it knows more.
type Span struct {
	Version int `json:"version"`
	// ID tells the spans of one file apart. A call has several if it waited for the user.
	ID   string `json:"id"`
	Call string `json:"call,omitempty"`
	Tool string `json:"tool,omitempty"`
	Turn int    `json:"turn,omitempty"`
	// Background says that a job ran, or that the user was being waited for too, so a change may be anyone's.
	Background bool `json:"background,omitempty"`
	// Only has the paths that a file tool set out to change. It is null for any other tool.
	Only []string `json:"only"`
	// Cwd is the workspace as DSH spelled it.
	Cwd string `json:"cwd"`
	// From is before the first checkpoint began, and Until after the second ended. It is 0 while the span is open.
	From  int64 `json:"from"`
	Until int64 `json:"until,omitempty"`

	Store  string `json:"store,omitempty"`
	Before Sum    `json:"before,omitzero"`
	After  Sum    `json:"after,omitzero"`
	// Missing says why it lacks a checkpoint.
	Missing *wording.Reason `json:"missing,omitempty"`

	// Conversation is the name of its folder, and End is Until or, for an open span, the latest that it can have lasted.
	Conversation string `json:"-"`
	End          int64  `json:"-"`
}

// IsWhole says that it has both checkpoints.
func (s *Span) IsWhole() bool { return !s.Before.IsZero() && !s.After.IsZero() }

// IsOpen says that its tool or job is running now.
func (s *Span) IsOpen() bool { return s.Until == 0 && time.Now().UnixMilli() < s.End }

// Overlaps says that both were open at some time.
func (s *Span) Overlaps(other *Span) bool { return s.From < other.End && other.From < s.End }

// SpansDir has a folder for each conversation, with a file of spans for each turn.
func SpansDir(home layout.Home) string { return filepath.Join(Dir(home), "spans") }

// turnFile is what cleaning removes at once, because the bridge may be appending to a file that was rewritten.
type turnFile struct {
	path, conversation string
	stamp              fsx.Stamp
	spans              []*Span
	err                error
}

// turnFiles lists those of these conversations, or with none those of all. It does not read them.
func turnFiles(home layout.Home, conversations ...string) (files []*turnFile, err error) {
	list := func(dir string) []os.DirEntry {
		entries, failure := os.ReadDir(dir)
		if failure != nil && !fsx.IsAbsent(dir) {
			err = failure
		}
		return entries
	}
	if len(conversations) == 0 {
		for _, entry := range list(SpansDir(home)) {
			if entry.IsDir() {
				conversations = append(conversations, entry.Name())
			}
		}
	}
	for _, name := range conversations {
		dir := filepath.Join(SpansDir(home), name)
		for _, entry := range list(dir) {
			if path := filepath.Join(dir, entry.Name()); filepath.Ext(path) == ".jsonl" {
				files = append(files, &turnFile{path: path, conversation: name, stamp: fsx.StampOf(path)})
			}
		}
	}
	return files, err
}

// read passes over a line that a crash cut short, which leaves its span open.
func (f *turnFile) read() {
	text, err := fsx.ReadFile(f.path)
	if err != nil && !fsx.IsAbsent(f.path) {
		f.err = err
	}
	places := map[string]int{}
	for line := range bytes.Lines(text) {
		span := &Span{Conversation: f.conversation}
		err := json.Unmarshal(line, span)
		if span.Version > formatVersion {
			f.spans, f.err = nil, fsx.ErrTooNew.New("path", f.path, "version", strconv.Itoa(span.Version))
			return
		}
		if err != nil || span.ID == "" {
			continue
		}
		span.End = cmp.Or(span.Until, f.stamp.Time().Add(heartbeat).UnixMilli())
		if at, known := places[span.ID]; known {
			f.spans[at] = span
		} else {
			places[span.ID], f.spans = len(f.spans), append(f.spans, span)
		}
	}
}

// Spans gives those of these conversations, or with none those of all, in the order in which they began. It may leave
// out those that had ended by the time since. With an error it gives what could be read.
func Spans(home layout.Home, since int64, ids ...string) (spans []*Span, err error) {
	names := make([]string, len(ids))
	for i, id := range ids {
		names[i] = layout.EncodeSegment(id)
	}
	files, err := turnFiles(home, names...)
	for _, file := range files {
		if file.stamp.Time().Add(heartbeat).UnixMilli() >= since {
			file.read()
			spans, err = append(spans, file.spans...), cmp.Or(err, file.err)
		}
	}
	slices.SortStableFunc(spans, func(a, b *Span) int { return cmp.Compare(a.From, b.From) })
	return spans, err
}
