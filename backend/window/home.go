package window

import (
	"context"
	"path/filepath"
	"slices"
	"sync"

	"dsh-keeper/backend/internal/wording"
	"dsh-keeper/backend/keeper"
	"dsh-keeper/backend/tray"
)

// home is an open home, or the problem that kept one from opening.
type home struct {
	path           string
	sample, picked bool
	problem        *keeper.Reason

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
		return &home{path: path, problem: keeper.AsReason(err)}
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
	path, err := keeper.DefaultHome()
	if err != nil {
		return newHome("", nil, err)
	}
	return openFolder(path)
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
		keeper.Log().Warn("cannot recycle the snapshots that waited for an Undo", "error", err)
	}
	if err := h.service.Close(); err != nil {
		keeper.Log().Warn("cannot close the home", "error", err)
	}
}

// endUndo recycles the snapshots whose Undo goes away with the window. A sample's go with its temporary folder.
func (h *home) endUndo() error {
	if h.sample {
		return nil
	}
	// Looking at the bin first keeps a quit from waiting for a huge home to be read.
	entries, err := h.service.Bin(context.Background())
	if !slices.ContainsFunc(entries, func(entry keeper.BinEntry) bool { return entry.State == "waiting" }) {
		return err
	}
	return h.service.EndUndo(context.Background())
}

// satisfies says whether a second launch asks for nothing but this home.
func (h *home) satisfies(launch Launch) bool {
	switch {
	case launch.Demo:
		return h.sample
	case launch.Home == "":
		return true
	}
	return h.service != nil && h.service.IsAt(launch.Home)
}

func (s *Shell) openFor(launch Launch) *home {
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

// PickHome asks for a folder, opens it and remembers it. If that fails, the open home stays.
func (s *Shell) PickHome() (Startup, error) {
	<-s.started
	path, err := s.screen.PickFolder(wording.New("window-pick-home").In(s.language()))
	if err != nil || path == "" {
		return s.Startup(), err
	}
	// Some dialogs hide .dsh, so the folder that holds it counts too.
	if inside := filepath.Join(path, ".dsh"); keeper.LooksLikeHome(inside) {
		path = inside
	} else if !keeper.LooksLikeHome(path) {
		return s.Startup(), wording.New("window-not-a-home", "path", path)
	}
	next := openPicked(path)
	if next.problem != nil {
		return s.Startup(), next.problem
	}
	s.rememberHome(next.path)
	s.switchTo(next)
	return s.Startup(), nil
}

// OpenDefaultHome forgets a picked home and opens the one that DSH itself uses, or tells why it cannot.
func (s *Shell) OpenDefaultHome() (Startup, error) {
	<-s.started
	s.rememberHome("")
	s.switchTo(openDefault())
	return s.Startup(), nil
}

// OpenSampleHome opens a fresh sample home, for this run only.
func (s *Shell) OpenSampleHome() (Startup, error) {
	<-s.started
	next := openSample()
	if next.problem != nil {
		return s.Startup(), next.problem
	}
	s.switchTo(next)
	return s.Startup(), nil
}

// rememberHome only logs a failure: the home is of use even if it must be picked again next time.
func (s *Shell) rememberHome(path string) {
	if s.preferences.get().Home == path {
		return
	}
	if err := s.preferences.update(func(stored *storedPreferences) { stored.Home = path }); err != nil {
		keeper.Log().Warn("cannot remember the home", "error", err)
	}
}

func (s *Shell) switchTo(next *home) {
	s.switching.Lock()
	defer s.switching.Unlock()
	if s.closed {
		next.close()
		return
	}
	keeper.Log().Info("home", "picked", next.picked, "sample", next.sample, "error", next.problem)
	if next.service != nil {
		next.service.OnReading(s.progress("reading"))
	}
	s.introduce(next)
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
