package catalog

import (
	"sync"

	"github.com/fsnotify/fsnotify"
)

// systemWatcher takes one call at a time. On Windows, an Add or Remove that overlaps Close never returns.
type systemWatcher struct {
	*fsnotify.Watcher
	calling sync.Mutex
}

func newSystemWatcher() (*systemWatcher, error) {
	watcher, err := fsnotify.NewWatcher()
	if err != nil {
		return nil, err
	}
	return &systemWatcher{Watcher: watcher}, nil
}

func (s *systemWatcher) Add(dir string) error {
	s.calling.Lock()
	defer s.calling.Unlock()
	return s.Watcher.Add(dir)
}

func (s *systemWatcher) Remove(dir string) error {
	s.calling.Lock()
	defer s.calling.Unlock()
	return s.Watcher.Remove(dir)
}

func (s *systemWatcher) Close() error {
	s.calling.Lock()
	defer s.calling.Unlock()
	return s.Watcher.Close()
}
