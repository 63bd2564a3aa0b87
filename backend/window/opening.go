package window

import (
	"sync"
	"time"
)

// paintPatience is how long the watches wait for a page that does not report its first paint.
const paintPatience = 2 * time.Second

// putOffWatches leaves the cores to the toolkit and the page while a window opens. Watching a thousand folders, and
// reading them once more, costs half as much as the list itself.
func (s *Shell) putOffWatches(h *home) {
	// With no screen yet, the window is only now opening.
	if s.hasStarted() || s.link.SameProcess {
		return
	}
	h.beginWatches = sync.OnceFunc(h.service.Catalog.PutOffWatches())
	time.AfterFunc(paintPatience, h.beginWatches)
}

// Painted hears that the page's first screen is up.
func (h *Homes) Painted() {
	if begin := h.shell.current().beginWatches; begin != nil {
		begin()
	}
}
