package catalog

import (
	"errors"
	"io/fs"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"syscall"

	"dsh-keeper/backend/internal/dsh/config"
	"dsh-keeper/backend/internal/store/bin"
	"dsh-keeper/backend/internal/wording"
)

// maxWatchedFolders leaves watches for other programs. Older conversations are polled instead.
const maxWatchedFolders = 1000

// PutOffWatches keeps Watch from watching any folder until begin is called. What changed meanwhile is found then.
func (c *Catalog) PutOffWatches() (begin func()) {
	w := &c.watcher
	w.note(func(*changes) { w.putOff = true })
	return func() {
		c.reading.Lock()
		defer c.reading.Unlock()
		w.note(func(*changes) { w.putOff = false })
		if view := c.last.Load(); view != nil {
			w.cover(view)
		}
	}
}

// cover watches what a View shows. Whatever was not watched until now is looked at once more.
func (w *watcher) cover(view *View) {
	var watching bool
	if w.note(func(*changes) { watching = w.woken != nil && !w.putOff }); !watching {
		return
	}
	recent, older := splitByAge(view.Folders)
	unwatched := w.wanted(view, recent)
	// WSL sends no notices of changes, so all its folders are polled.
	if system := w.running(); system != nil && !view.Host.ReadOnly {
		w.watchOnly(system, unwatched)
	}
	for _, folder := range older {
		unwatched[folder.Dir] = true
	}
	w.note(func(*changes) {
		if w.woken == nil {
			return
		}
		w.covered, w.unwatched = view, unwatched
		if w.listener != nil {
			w.listener.Viewed(view)
		}
	})
}

// watchOnly leaves in wanted those for which it got no watch.
func (w *watcher) watchOnly(system *systemWatcher, wanted map[string]bool) {
	for _, dir := range system.WatchList() {
		// A folder that changed while the View was read may be too new to be in it.
		var recent bool
		w.note(func(changed *changes) { recent = changed.folders[dir] })
		if !wanted[dir] && !recent {
			_ = system.Remove(dir)
		}
		delete(wanted, dir)
	}
	var failure error
	for dir := range wanted {
		err := w.add(system, dir)
		if err == nil || errors.Is(err, fs.ErrNotExist) || errors.Is(err, fs.ErrPermission) {
			delete(wanted, dir)
		} else {
			failure = w.explain(dir, err)
		}
	}
	w.note(func(*changes) { w.failure = failure })
}

func (w *watcher) add(system *systemWatcher, dir string) error {
	if err := w.addWatch(system, dir); err != nil {
		return err
	}
	w.lookAgain(dir)
	return nil
}

// lookAgain has the next View read a folder.
func (w *watcher) lookAgain(dir string) {
	w.note(func(changed *changes) {
		changed.touch(dir)
		changed.cacheFolder = changed.cacheFolder || dir == w.home.CacheFolder()
	})
	w.wake()
}

func (w *watcher) wanted(view *View, recent []*Folder) map[string]bool {
	home := w.home
	dirs := append([]string{
		home.Dir, home.Sessions(), home.Storages(), filepath.Dir(home.CacheFolder()), home.CacheFolder(), bin.Folder(home),
	}, view.projects...)
	// An edit there can stop DSH from starting, and the check follows each change.
	dirs = append(dirs, home.Join("profiles"))
	for _, profile := range config.Profiles(home) {
		dirs = append(dirs, home.Join("profiles", profile))
	}
	for _, file := range view.MarkFiles.Paths() {
		dirs = append(dirs, filepath.Dir(file))
	}
	for _, folder := range recent {
		dirs = append(dirs, folder.Dir)
	}
	wanted := make(map[string]bool, len(dirs))
	for _, dir := range dirs {
		wanted[dir] = true
	}
	return wanted
}

// splitByAge gives the folders that get a watch, and the rest.
func splitByAge(folders []*Folder) (recent, older []*Folder) {
	// A folder with no log yet comes first: it is a conversation that is just beginning.
	folders = slices.SortedFunc(slices.Values(folders), func(a, b *Folder) int {
		if (a.Log == "") != (b.Log == "") {
			return strings.Compare(a.Log, b.Log)
		}
		return b.Usage.Newest.Compare(a.Usage.Newest)
	})
	count := min(len(folders), maxWatchedFolders)
	return folders[:count], folders[count:]
}

func (w *watcher) explain(dir string, err error) error {
	switch {
	case err == nil:
		return nil
	case errors.Is(err, syscall.ENOSPC):
		return wording.New("watches-exhausted", "setting", "fs.inotify.max_user_watches=524288")
	case errors.Is(err, syscall.EMFILE) && runtime.GOOS == "linux":
		return wording.New("watches-exhausted", "setting", "fs.inotify.max_user_instances=1024")
	case errors.Is(err, syscall.EMFILE):
		return wording.New("watches-need-files")
	}
	return wording.New("watch-failed", "path", dir, "detail", wording.Detail(err))
}
