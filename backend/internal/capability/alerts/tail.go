package alerts

import (
	"context"
	"time"

	"dsh-keeper/backend/internal/bridge"
	"dsh-keeper/backend/internal/dsh/sessionlog"
	"dsh-keeper/backend/internal/fsx"
)

// tail is how far one log has been read.
type tail struct {
	path   string
	stamp  fsx.Stamp
	cursor sessionlog.Cursor
	story
}

// read gives what happened since the last read. A turn that ended before newsSince is left out.
func (t *tail) read(ctx context.Context, path string, stamp fsx.Stamp, newsSince int64) []bridge.Event {
	var replaced map[string]*openWait
	if t.path != path || !t.cursor.Fits(path) {
		replaced, *t = t.open, tail{path: path, story: story{open: map[string]*openWait{}}}
	}
	t.newsSince = newsSince
	end, err := sessionlog.Scan(ctx, path, t.cursor, t.fold)
	t.cursor = end.Cursor
	// Damage stays until the file changes, but a failed read may go well next time.
	if !fsx.IsUnreadable(err) {
		t.stamp = stamp
	}

	events := t.news
	t.news = nil
	for call, w := range replaced {
		if t.open[call] == nil {
			events = append(events, bridge.Event{Kind: bridge.Resolved, Session: w.Session, Call: call, At: time.Now().UnixMilli()})
		}
	}
	// A wait is told only if it outlasts the read, so the answered ones of a long history never are.
	for _, w := range t.open {
		if !w.told {
			events, w.told = append(events, w.Event), true
		}
	}
	return events
}
