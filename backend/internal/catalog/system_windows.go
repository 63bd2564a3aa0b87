package catalog

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"sync"
)

// systemWatcher serves every folder in sessions/ with one watch on that whole tree. A watch of its own would follow a
// conversation that another Keeper process moves, and Windows could then neither recycle nor remove what holds it.
type systemWatcher struct {
	*folderWatcher
	sessions string

	mutex  sync.Mutex
	tree   *treeWatch
	inTree map[string]bool
	closed bool
}

func newSystemWatcher(sessions string) (*systemWatcher, error) {
	folders, err := newFolderWatcher()
	if err != nil {
		return nil, err
	}
	return &systemWatcher{folderWatcher: folders, sessions: sessions, inTree: map[string]bool{}}, nil
}

func (s *systemWatcher) isInSessions(dir string) bool {
	return dir == s.sessions || strings.HasPrefix(dir, s.sessions+string(filepath.Separator))
}

func (s *systemWatcher) Add(dir string) error {
	if !s.isInSessions(dir) {
		return s.folderWatcher.Add(dir)
	}
	s.mutex.Lock()
	defer s.mutex.Unlock()
	// The folder of that name may be a new one.
	if !s.closed && (dir == s.sessions || !s.tree.isRunning()) {
		tree, err := watchTree(s.sessions, s.Events, s.Errors)
		if err != nil {
			return err
		}
		if !s.tree.isRunning() {
			clear(s.inTree)
		}
		s.tree.stop()
		s.tree = tree
	}
	s.inTree[dir] = true
	return nil
}

func (s *systemWatcher) Remove(dir string) error {
	if !s.isInSessions(dir) {
		return s.folderWatcher.Remove(dir)
	}
	s.mutex.Lock()
	defer s.mutex.Unlock()
	delete(s.inTree, dir)
	return nil
}

func (s *systemWatcher) WatchList() []string {
	dirs := s.folderWatcher.WatchList()
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if !s.tree.isRunning() {
		return dirs
	}
	return slices.AppendSeq(dirs, maps.Keys(s.inTree))
}

// Close stops the tree first, because it sends on the channels that fsnotify closes.
func (s *systemWatcher) Close() error {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.closed = true
	s.tree.stop()
	return s.folderWatcher.Close()
}
