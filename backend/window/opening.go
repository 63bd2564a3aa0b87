package window

import (
	"cmp"
	"net/http"
	"sync"
	"time"

	"dsh-keeper/backend/internal/system/logbook"
	"dsh-keeper/backend/tray"
)

// paintTimeout is how long the backend waits for a page that does not report its first paint.
var paintTimeout = 2 * time.Second

// opening is how a window gets to its first screen sooner.
type opening struct {
	// painted begins what was put off.
	painted func()
	// lists gives the tray's, which the page shows until this process has read the home.
	lists func() ([]byte, error)
}

// follow keeps a home current. While the window opens, it leaves the cores to the toolkit and the page.
func (s *Shell) follow(h *home, target *tray.Target) {
	follow := func() { h.service.Catalog.Follow(h.ctx, h.look, func() { s.emit("changed") }) }
	// With no screen yet, the window is only now opening.
	if s.hasStarted() || s.link.SameProcess {
		h.users.Go(follow)
		return
	}
	// Watching a thousand folders, and reading them once more, costs half as much as the list itself.
	beginWatches, painted := h.service.Catalog.PutOffWatches(), make(chan struct{})
	h.opening = &opening{lists: sync.OnceValues(s.tray.Load().Lists), painted: sync.OnceFunc(func() {
		close(painted)
		beginWatches()
	})}
	time.AfterFunc(paintTimeout, h.opening.painted)
	go func() { _, _ = h.opening.lists() }()
	canWait := s.opensOnList(target)
	h.users.Go(func() {
		if canWait {
			select {
			case <-painted:
			case <-h.ctx.Done():
			}
		}
		follow()
	})
}

// opensOnList says that the first screen needs only the tray's lists.
func (s *Shell) opensOnList(target *tray.Target) bool {
	return target != nil && target.Conversation == "" && cmp.Or(target.Panel, s.Preferences().Panel) == "conversations"
}

// ServeHTTP gives the page the tray's lists, unless this process has newer ones. A bound method's answer would be
// encoded and parsed twice.
func (s *Shell) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if r.URL.Path != "/lists.json" {
		http.NotFound(w, r)
		return
	}
	var text []byte
	if h := s.current(); h.opening != nil && h.service.Catalog.Last() == nil {
		text, _ = h.opening.lists()
	}
	logbook.Log().Info("first lists", "fromTray", len(text) > 0)
	w.Header().Set("Cache-Control", "no-store")
	if len(text) == 0 {
		w.WriteHeader(http.StatusNoContent)
		return
	}
	w.Header().Set("Content-Type", "application/json")
	_, _ = w.Write(text)
}

// Painted hears that the page's first screen is up.
func (h *Homes) Painted() {
	if opening := h.shell.current().opening; opening != nil {
		opening.painted()
	}
}
