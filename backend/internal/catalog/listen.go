package catalog

import (
	"context"
	"os"
	"path/filepath"

	"dsh-keeper/backend/internal/dsh/layout"
)

// Listener hears from Watch without waiting for a View. Its methods must return at once, and not call the Catalog.
type Listener interface {
	// Written says that a conversation's folder appeared or went, or that something in it was written.
	Written(dir string)
	// Viewed gives each new View, once its folders are watched.
	Viewed(view *View)
}

// Signal wakes a goroutine. It needs a buffer of one.
type Signal chan struct{}

// Raise never blocks, and does nothing to a nil Signal.
func (s Signal) Raise() {
	select {
	case s <- struct{}{}:
	default:
	}
}

// Listen sets the one Listener, or with nil removes it. It hears of the present View too.
func (c *Catalog) Listen(listener Listener) {
	w := &c.watcher
	w.note(func(*changes) {
		w.listener = listener
		if listener != nil && w.covered != nil {
			listener.Viewed(w.covered)
		}
	})
}

func (w *watcher) written(dir string) {
	w.note(func(*changes) {
		if w.listener != nil {
			w.listener.Written(dir)
		}
	})
}

func (w *watcher) adoptAll(ctx context.Context, system *systemWatcher, created <-chan string) {
	for {
		select {
		case <-ctx.Done():
			return
		case dir := <-created:
			w.adopt(system, dir)
		}
	}
}

// adopt watches a new project or conversation at once, and reports what got into it before the watch did.
func (w *watcher) adopt(system *systemWatcher, dir string) {
	if info, err := os.Lstat(dir); err != nil || !info.IsDir() || !layout.IsProject(filepath.Base(dir)) {
		return
	}
	// Marked first, so that a View which is being read leaves the watch alone. That View also reports a failure.
	w.lookAgain(dir)
	_ = w.add(system, dir)
	if dir != w.home.Sessions() && filepath.Dir(dir) != w.home.Sessions() {
		w.written(dir)
		return
	}
	children, _ := os.ReadDir(dir)
	for _, child := range children {
		w.adopt(system, filepath.Join(dir, child.Name()))
	}
}
