package catalog

import (
	"sync"

	"github.com/fsnotify/fsnotify"
)

// folderWatcher has a watch for each folder, and takes one call at a time. On Windows, an Add or Remove that overlaps
// Close never returns.
type folderWatcher struct {
	*fsnotify.Watcher
	calling sync.Mutex
}

func newFolderWatcher() (*folderWatcher, error) {
	watcher, err := fsnotify.NewWatcher()
	if err != nil {
		return nil, err
	}
	return &folderWatcher{Watcher: watcher}, nil
}

func (f *folderWatcher) Add(dir string) error {
	f.calling.Lock()
	defer f.calling.Unlock()
	return f.Watcher.Add(dir)
}

func (f *folderWatcher) Remove(dir string) error {
	f.calling.Lock()
	defer f.calling.Unlock()
	return f.Watcher.Remove(dir)
}

func (f *folderWatcher) Close() error {
	f.calling.Lock()
	defer f.calling.Unlock()
	return f.Watcher.Close()
}
