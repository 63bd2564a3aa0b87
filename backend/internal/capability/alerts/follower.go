package alerts

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"sync"
	"time"

	"dsh-keeper/backend/internal/bridge"
	"dsh-keeper/backend/internal/catalog"
	"dsh-keeper/backend/internal/dsh/sessionlog"
	"dsh-keeper/backend/internal/fsx"
)

// logGone is the kind of event that says that a conversation's log was deleted.
const logGone = "log-gone"

// fileTimeSlack allows for file systems that round a file's time down.
const fileTimeSlack = 2 * time.Second

// follower reads the logs that are written, and tells what happened in the bridge's terms.
type follower struct {
	started time.Time
	tell    func(dir string, events []bridge.Event)
	woken   catalog.Signal
	// tails are by folder. Only a log that a running DSH may have written gets one.
	tails map[string]*tail

	mutex   sync.Mutex
	written map[string]bool
	view    *catalog.View
}

// Written implements catalog.Listener.
func (f *follower) Written(dir string) {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	f.written[dir] = true
	f.woken.Raise()
}

// Viewed implements catalog.Listener.
func (f *follower) Viewed(view *catalog.View) {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	f.view = view
	f.woken.Raise()
}

func (f *follower) run(ctx context.Context, caughtUp func()) {
	var last *catalog.View
	for {
		select {
		case <-ctx.Done():
			return
		case <-f.woken:
		}
		f.mutex.Lock()
		view, written := f.view, f.written
		f.written = map[string]bool{}
		f.mutex.Unlock()
		if view == nil {
			continue
		}
		if view != last {
			f.addMissed(view, written)
			last = view
		}
		for dir := range written {
			f.read(ctx, view, dir)
		}
		caughtUp()
	}
}

// addMissed adds the folders in which a View shows what no watch reported.
func (f *follower) addMissed(view *catalog.View, written map[string]bool) {
	unchanged := make(map[string]bool, len(f.tails))
	for _, folder := range view.Folders {
		if known := f.tails[folder.Dir]; known != nil {
			unchanged[folder.Dir] = known.stamp == folder.Stamp
		} else if folder.Log != "" && f.mayHoldNews(view, folder.Dir, folder.Stamp) {
			written[folder.Dir] = true
		}
	}
	for dir := range f.tails {
		if !unchanged[dir] {
			written[dir] = true
		}
	}
}

func (f *follower) mayHoldNews(view *catalog.View, dir string, log fsx.Stamp) bool {
	written := log.Time().Add(fileTimeSlack)
	return written.After(f.started) || view.MayBeResident(dir, written.UnixMilli())
}

func (f *follower) read(ctx context.Context, view *catalog.View, dir string) {
	path, err := currentLog(dir)
	known, stamp := f.tails[dir], fsx.StampOf(path)
	switch {
	case errors.Is(err, fs.ErrNotExist) && known != nil:
		delete(f.tails, dir)
		f.tell(dir, []bridge.Event{{Kind: logGone, Session: known.id, At: time.Now().UnixMilli()}})
		return
	case err != nil, known == nil && !f.mayHoldNews(view, dir, stamp):
		return
	case known == nil:
		known = &tail{}
		f.tails[dir] = known
	case known.path == path && known.stamp == stamp:
		return
	}
	newsSince := max(f.started.UnixMilli(), time.Now().Add(-newsAge).UnixMilli())
	if events := known.read(ctx, path, stamp, newsSince); len(events) > 0 {
		f.tell(dir, events)
	}
}

// currentLog gives the generation that DSH writes.
func currentLog(dir string) (string, error) {
	entries, err := os.ReadDir(dir)
	if err != nil {
		return "", err
	}
	best := sessionlog.Name{Format: -1}
	for _, entry := range entries {
		if name, isLog := sessionlog.ParseName(entry.Name()); isLog && name.Beats(best) {
			best = name
		}
	}
	if best.Format < 0 {
		return "", fs.ErrNotExist
	}
	return filepath.Join(dir, best.String()), nil
}
