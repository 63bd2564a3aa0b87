package window

import (
	"context"
	"path/filepath"
	"runtime"
	"slices"
	"sync"

	"dsh-keeper/backend/cli"
	"dsh-keeper/backend/internal/capability/restore"
	"dsh-keeper/backend/internal/dsh/layout"
	"dsh-keeper/backend/internal/system/logbook"
	"dsh-keeper/backend/internal/wording"
	"dsh-keeper/backend/keeper"
	"dsh-keeper/backend/tray"
)

// home is an open home, or the problem that kept one from opening.
type home struct {
	path           string
	sample, picked bool
	problem        *wording.Reason

	service *keeper.Service
	// ctx ends when the home closes. That stops reading and watching, but no change that the user started.
	ctx  context.Context
	stop context.CancelFunc
	// users counts Serve and the calls in flight.
	users   sync.WaitGroup
	changes cancellable
	checks  cancellable
	listed  listHistory
	// reading keeps an older overview from replacing a newer one.
	reading sync.Mutex
}

func newHome(path string, service *keeper.Service, err error) *home {
	if err != nil {
		return &home{path: path, problem: wording.Of(err)}
	}
	h := &home{path: service.Home(), service: service}
	h.ctx, h.stop = context.WithCancel(context.Background())
	return h
}

func openFolder(path string) *home {
	service, err := keeper.Open(path)
	return newHome(path, service, err)
}

func openPicked(path string) *home {
	h := openFolder(path)
	h.picked = true
	return h
}

func openDefault() *home {
	// If this fails, opening fails for the same reason.
	own, _ := layout.Resolve("")
	return openFolder(string(own))
}

func openSample() *home {
	service, err := keeper.OpenSample()
	h := newHome("", service, err)
	h.sample = err == nil
	return h
}

func (h *home) close() {
	if h.service == nil {
		return
	}
	h.stop()
	h.users.Wait()
	if err := h.endUndo(); err != nil {
		logbook.Log().Warn("cannot recycle the snapshots that waited for an Undo", "error", err)
	}
	if err := h.service.Close(); err != nil {
		logbook.Log().Warn("cannot close the home", "error", err)
	}
}

// endUndo recycles the snapshots that were kept for an Undo. A sample needs none of this: its folder is deleted.
func (h *home) endUndo() error {
	if h.sample {
		return nil
	}
	// Looking at the bin first keeps a quit from waiting for a huge home to be read.
	entries, err := h.service.Bin.List(context.Background())
	if !slices.ContainsFunc(entries, func(entry restore.BinEntry) bool { return entry.State == restore.EntryWaiting }) {
		return err
	}
	return h.service.EndUndo(context.Background())
}

// satisfies says whether this home is the one that a second launch asks for.
func (h *home) satisfies(launch cli.Launch) bool {
	switch {
	case launch.Demo:
		return h.sample
	case launch.Home == "":
		return true
	}
	return h.service != nil && h.service.IsAt(launch.Home)
}

func (s *Shell) openFor(launch cli.Launch) *home {
	switch picked := s.preferences.get().Home; {
	case launch.Demo:
		return openSample()
	case launch.Home != "":
		return openFolder(launch.Home)
	case picked != "":
		return openPicked(picked)
	}
	return openDefault()
}

// rememberHome only logs a failure, because the home is usable even if it must be picked again next time.
func (s *Shell) rememberHome(path string) {
	if s.preferences.get().Home == path {
		return
	}
	if err := s.preferences.update(func(stored *storedPreferences) { stored.Home = path }); err != nil {
		logbook.Log().Warn("cannot remember the home", "error", err)
	}
}

func (s *Shell) switchTo(next *home) {
	s.switching.Lock()
	defer s.switching.Unlock()
	if s.closed {
		next.close()
		return
	}
	logbook.Log().Info("home", "picked", next.picked, "sample", next.sample, "error", next.problem)
	if next.service != nil {
		next.service.Catalog.OnReading(s.progress("reading"))
	}
	s.registerWithBridge(next)
	s.swap(next).close()
	s.drawMenu()
	if next.service != nil {
		next.users.Go(func() { s.serve(next) })
	}
}

// swap makes next the home that calls reach, and gives the one before.
func (s *Shell) swap(next *home) *home {
	s.mutex.Lock()
	previous, waits := s.home, s.status.Waiting
	s.home, s.status = next, tray.State{}
	if next.service != nil {
		s.status.Overview = &keeper.Overview{}
	}
	s.mutex.Unlock()
	s.withdraw(waits)
	return previous
}

func (s *Shell) current() *home {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return s.home
}

// Homes opens a DSH home and reports its state.
type Homes struct{ shell *Shell }

// Startup tells which home is open, or why none is.
func (h *Homes) Startup() Startup {
	<-h.shell.started
	open := h.shell.current()
	return Startup{
		Home: open.path, Problem: open.problem, Sample: open.sample, Picked: open.picked, Version: cli.Version,
		Platform: runtime.GOOS, SystemLanguage: h.shell.systemLanguage, Preferences: h.shell.Preferences(),
	}
}

// Overview gives DSH's state, the settings, the queue and the files that cannot be read.
func (h *Homes) Overview() (keeper.Overview, error) {
	return withHome(h.shell, func(open *home) (keeper.Overview, error) { return open.service.Overview(open.ctx) })
}

// Pick asks for a folder, opens it and remembers it. If that fails, the open home stays.
func (h *Homes) Pick() (Startup, error) {
	<-h.shell.started
	path, err := h.shell.screen.PickFolder(wording.New("window-pick-home").In(h.shell.language()))
	if err != nil || path == "" {
		return h.Startup(), err
	}
	// Some dialogs hide .dsh, so the folder that holds it counts too.
	if inside := filepath.Join(path, ".dsh"); keeper.LooksLikeHome(inside) {
		path = inside
	} else if !keeper.LooksLikeHome(path) {
		return h.Startup(), wording.New("window-not-a-home", "path", path)
	}
	next := openPicked(path)
	if next.problem != nil {
		return h.Startup(), next.problem
	}
	h.shell.rememberHome(next.path)
	h.shell.switchTo(next)
	return h.Startup(), nil
}

// OpenDefault forgets a picked home and opens the one that DSH itself uses, or tells why it cannot.
func (h *Homes) OpenDefault() (Startup, error) {
	<-h.shell.started
	h.shell.rememberHome("")
	h.shell.switchTo(openDefault())
	return h.Startup(), nil
}

// OpenSample opens a fresh sample home, for this run only.
func (h *Homes) OpenSample() (Startup, error) {
	<-h.shell.started
	next := openSample()
	if next.problem != nil {
		return h.Startup(), next.problem
	}
	h.shell.switchTo(next)
	return h.Startup(), nil
}
