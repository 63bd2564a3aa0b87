package catalog

import (
	"context"
	"path/filepath"
	"strings"
	"sync"

	"github.com/fsnotify/fsnotify"

	"dsh-keeper/backend/internal/dsh/layout"
	"dsh-keeper/backend/internal/store/bin"
)

// changes is what has happened since the last View.
type changes struct {
	everything  bool
	cacheFolder bool
	storages    bool
	other       bool
	folders     map[string]bool
	// putsOffCache leaves a change to the single cache file for later.
	putsOffCache bool
}

func (c changes) nothing() bool {
	return !c.everything && !c.cacheFolder && !c.storages && !c.other && len(c.folders) == 0
}

type watcher struct {
	home     layout.Home
	addWatch func(system *systemWatcher, dir string) error

	mutex   sync.Mutex
	system  *systemWatcher
	changed changes
	failure error
	woken   Signal

	listener Listener
	// putOff says that no folder is to be watched yet.
	putOff bool
	// covered is the latest View since Watch began, and unwatched are those of its folders that have no watch.
	covered   *View
	unwatched map[string]bool
}

// Watch follows the home until ctx ends. Whenever a new View would differ, it sends on woken, without waiting.
func (c *Catalog) Watch(ctx context.Context, woken Signal) {
	w := &c.watcher
	system, err := newSystemWatcher(w.home.Sessions())
	w.note(func(*changes) { w.system, w.failure, w.woken = system, w.explain(w.home.Dir, err), woken })
	defer w.note(func(*changes) { w.system, w.woken, w.covered = nil, nil, nil })
	c.Invalidate()
	if err != nil {
		w.poll(ctx)
		return
	}
	// On Windows, adding a watch waits for the events to be taken, so it cannot be done where they are taken.
	created := make(chan string, maxWatchedFolders)
	var background sync.WaitGroup
	background.Go(func() { w.poll(ctx) })
	background.Go(func() {
		w.adoptAll(ctx, system, created)
		_ = system.Close()
	})
	defer background.Wait()
	for {
		select {
		case event, open := <-system.Events:
			if !open {
				return
			}
			w.hear(event, created)
		case err := <-system.Errors:
			if err != nil {
				c.Invalidate()
			}
		}
	}
}

// WatchErr says why the lists may not follow the home by themselves, or is nil.
func (c *Catalog) WatchErr() (err error) {
	c.watcher.note(func(*changes) { err = c.watcher.failure })
	return err
}

// Unwatch lets go of a folder that is about to move, because a watch would follow it.
func (c *Catalog) Unwatch(dir string) {
	if system := c.watcher.running(); system != nil {
		_ = system.Remove(dir)
	}
}

func (w *watcher) hear(event fsnotify.Event, created chan<- string) {
	relative, _ := filepath.Rel(w.home.Dir, event.Name)
	names := strings.Split(relative, string(filepath.Separator))
	if strings.HasSuffix(event.Name, ".tmp") || strings.HasSuffix(event.Name, ".lock") {
		return
	}
	w.note(func(changed *changes) {
		switch dir := filepath.Dir(event.Name); {
		case names[0] == "sessions" && len(names) >= 3:
			changed.touch(w.home.Join(names[:3]...))
		case event.Name == w.home.Registry() || event.Name == w.home.Schedule():
			changed.storages = true
		case dir == w.home.CacheFolder():
			changed.cacheFolder = true
		case dir == bin.Folder(w.home):
			// Another Keeper process took snapshots from a folder that may not be watched.
			changed.everything = true
		default:
			changed.other = true
		}
	})
	w.wake()
	if names[0] != "sessions" {
		return
	}
	if len(names) >= 3 {
		w.written(w.home.Join(names[:3]...))
	}
	if len(names) <= 3 && event.Has(fsnotify.Create) {
		select {
		case created <- event.Name:
		default: // The next View finds it.
		}
	}
}

func (c *changes) touch(dir string) {
	if c.folders == nil {
		c.folders = map[string]bool{}
	}
	c.folders[dir] = true
}

// take hands over the changes so far. Without a sound watch, anything may have changed.
func (w *watcher) take() (taken changes) {
	w.note(func(changed *changes) {
		taken, *changed = *changed, changes{}
		taken.everything = taken.everything || w.system == nil || w.failure != nil
	})
	return taken
}

func (w *watcher) running() (system *systemWatcher) {
	w.note(func(*changes) { system = w.system })
	return system
}

func (w *watcher) wake() { w.note(func(*changes) { w.woken.Raise() }) }

// note runs under the watcher's lock.
func (w *watcher) note(update func(*changes)) {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	update(&w.changed)
}
