package window

import (
	"context"
	"path/filepath"
	"reflect"
	"runtime"
	"sync"
	"sync/atomic"

	"dsh-keeper/backend/cli"
	"dsh-keeper/backend/internal/capability/overview"
	"dsh-keeper/backend/internal/catalog"
	"dsh-keeper/backend/internal/store/preferences"
	"dsh-keeper/backend/internal/system/logbook"
	"dsh-keeper/backend/internal/wording"
	"dsh-keeper/backend/keeper"
	"dsh-keeper/backend/tray"
)

// home is the window's own backend on the tray's home, or the problem that kept it from opening.
type home struct {
	tray.Home
	// told is the Home as the tray gave it.
	told tray.Home

	service *keeper.Service
	// ctx ends when the home closes. That stops reading and watching, but no change that the user started.
	ctx  context.Context
	stop context.CancelFunc
	// opening is nil unless the window's process started on this home.
	opening *opening
	// users counts the watch and the calls in flight.
	users   sync.WaitGroup
	look    catalog.Signal
	changes *cancellable
	checks  cancellable
	backups cancellable
	trials  cancellable
	scans   cancellable
	listed  listHistory
	// reading is how far this process has come with whole logs.
	reading atomic.Pointer[tray.Progress]
}

func (s *Shell) open(status tray.Status) *home {
	h := &home{Home: status.Home, told: status.Home, changes: &s.changes}
	if h.Problem != nil {
		return h
	}
	service, err := s.openHome(h.Path)
	if h.Problem = wording.Of(err); err != nil {
		return h
	}
	h.service, h.look = service, make(catalog.Signal, 1)
	h.ctx, h.stop = context.WithCancel(context.Background())
	service.Catalog.OnReading(tray.Throttled(func(done, total int) {
		h.reading.Store(&tray.Progress{Done: done, Total: total})
		s.emit("reading")
	}))
	tray.OfferInDSH(service)
	s.follow(h, status.Show)
	if len(status.Damaged) > 0 {
		// The tray's menu counts what an earlier window's deep check found, so Doctor must list it.
		h.users.Go(func() {
			_, _ = service.Doctor.CheckWhole(h.ctx, status.Damaged)
			s.emit("changed")
		})
	}
	return h
}

func (h *home) is(wanted tray.Home) bool { return reflect.DeepEqual(h.told, wanted) }

// switchTo makes next the home that calls reach, and waits for those that use the one before. The caller holds s.switching.
func (s *Shell) switchTo(next *home) {
	s.mutex.Lock()
	previous := s.home
	s.home = next
	s.mutex.Unlock()
	s.askTrayToIndex()
	s.emit("reading")
	if previous.service != nil {
		previous.stop()
		previous.users.Wait()
	}
}

func (s *Shell) current() *home {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return s.home
}

// askFor has the tray switch homes, and follows it. The page knows, so it is not loaded again.
func (s *Shell) askFor(wanted tray.Home) error {
	return s.switchBy(func(client *tray.Client) error { return client.Open(wanted) })
}

func (s *Shell) switchBy(ask func(*tray.Client) error) error {
	<-s.started
	if err := s.reviveTray(); err != nil {
		return err
	}
	s.switching.Lock()
	defer s.switching.Unlock()
	client := s.tray.Load()
	if err := ask(client); err != nil {
		return err
	}
	status, err := client.Peek()
	if err == nil {
		s.takeHome(status)
	}
	return err
}

// rememberHome only logs a failure, because the home is usable even if it must be picked again next time.
func (s *Shell) rememberHome(path string) {
	if s.preferences.Get().Home == path {
		return
	}
	if err := s.preferences.Update(func(stored *preferences.Stored) { stored.Home = path }); err != nil {
		logbook.Log().Warn("cannot remember the home", "error", err)
	}
}

// Homes opens a DSH home and reports its state.
type Homes struct{ shell *Shell }

// Startup tells which home is open, or why none is.
func (h *Homes) Startup() Startup {
	<-h.shell.started
	open := h.shell.current()
	return Startup{
		Home: open.Path, Problem: open.Problem, Sample: open.Sample, Picked: open.Picked, Version: cli.Version,
		Platform: runtime.GOOS, SystemLanguage: preferences.SystemLanguage(), Preferences: h.shell.Preferences(),
	}
}

// Overview gives DSH's state, the settings, the queue and the files that cannot be read.
func (h *Homes) Overview() (overview.Overview, error) {
	return withHome(h.shell, func(open *home) (overview.Overview, error) {
		overview, err := open.service.Overview.Read(open.ctx)
		overview.Queue.Running = h.shell.trayStatus().Queue
		return overview, err
	})
}

// Reading tells how far the window, or else the tray, has come with reading whole logs. It is nil while neither does.
func (h *Homes) Reading() *Progress {
	for _, read := range []*tray.Progress{h.shell.current().reading.Load(), new(h.shell.trayStatus().Reading)} {
		if read != nil && read.Done < read.Total {
			return &Progress{Work: "reading", Done: read.Done, Total: read.Total}
		}
	}
	return nil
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
	if err = h.shell.askFor(tray.Home{Path: path, Picked: true}); err == nil {
		h.shell.rememberHome(h.shell.current().Path)
	}
	return h.Startup(), err
}

// OpenDefault forgets a picked home and opens the one that DSH itself uses, or tells why it cannot.
func (h *Homes) OpenDefault() (Startup, error) {
	err := h.shell.askFor(tray.Home{})
	if err == nil {
		h.shell.rememberHome("")
	}
	return h.Startup(), err
}

// OpenSample opens a fresh sample home, which lasts until Keeper quits.
func (h *Homes) OpenSample() (Startup, error) {
	err := h.shell.askFor(tray.Home{Sample: true})
	return h.Startup(), err
}

// LeaveSample goes back to the user's own home, or tells why that cannot be opened.
func (h *Homes) LeaveSample() (Startup, error) {
	err := h.shell.switchBy((*tray.Client).LeaveSample)
	return h.Startup(), err
}

// HasTray says whether the process that runs alerts, the queue and schedules answers.
func (h *Homes) HasTray() bool {
	<-h.shell.started
	return h.shell.tray.Load() != nil
}

// StartTray starts that process again.
func (h *Homes) StartTray() error {
	<-h.shell.started
	return h.shell.reviveTray()
}
