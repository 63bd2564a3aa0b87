package window

import (
	"io"
	"maps"
	"reflect"
	"time"

	"dsh-keeper/backend/internal/system/logbook"
	"dsh-keeper/backend/tray"
)

// Link is the window's way to the tray.
type Link struct {
	Dial func() (io.ReadWriteCloser, error)
	// StartTray starts a new tray with these arguments, and does not wait.
	StartTray func(args ...string) error
	// PassForeground, if set, lets another process bring a window to the front.
	PassForeground func()
	// SameProcess says that the tray runs in this process, so that a closed window stays.
	SameProcess bool
}

const (
	redialEvery      = 200 * time.Millisecond
	trayStartTimeout = 15 * time.Second
)

// Connect attaches to the tray and begins to read its home. Call it before the toolkit starts, so that both work at once.
func (s *Shell) Connect(link Link) error {
	s.link = link
	return s.attach()
}

func (s *Shell) attach() error {
	connection, err := s.link.Dial()
	if err != nil {
		return tray.ErrStopped.New()
	}
	client := tray.NewClient(connection)
	s.switching.Lock()
	defer s.switching.Unlock()
	kept, err := client.Attach(s.keptValues())
	var status tray.Status
	if err == nil {
		status, err = client.Peek()
	}
	if err != nil || s.isLeaving() {
		_ = client.Leave()
		client.Close()
		return err
	}
	s.mutex.Lock()
	// What the page has kept meanwhile is newer. A new tray counts its revisions from the start.
	maps.Copy(kept, s.kept)
	s.kept, s.status.Revision = kept, 0
	s.mutex.Unlock()
	s.tray.Store(client)
	if s.takeHome(status) && s.hasStarted() {
		s.screen.Reload()
	}
	s.askTrayToIndex()
	return nil
}

func (s *Shell) keptValues() map[string]string {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return maps.Clone(s.kept)
}

// followTray acts on each status until the window leaves, and looks for a new tray whenever one has died.
func (s *Shell) followTray(seen int) {
	for !s.isLeaving() {
		client := s.tray.Load()
		if client == nil {
			time.Sleep(redialEvery)
			if seen = 0; s.attach() == nil {
				s.emit("tray")
			}
		} else if status, err := client.Next(seen); err != nil {
			s.loseTray(client)
		} else {
			seen = status.Revision
			s.take(status, true)
		}
	}
}

// loseTray raises a closed window too, since nothing else is left to say that alerts have stopped.
func (s *Shell) loseTray(client *tray.Client) {
	s.switching.Lock()
	defer s.switching.Unlock()
	if !s.tray.CompareAndSwap(client, nil) {
		return
	}
	client.Close()
	logbook.Log().Error("the tray ended unasked")
	s.askTrayToIndex()
	s.show(tray.Status{})
	s.screen.Emit("tray")
	if s.isClosed() && s.opened() {
		s.screen.Raise()
	}
}

// take acts on a status. isUp says that the window has appeared, and its page may have loaded.
func (s *Shell) take(status tray.Status, isUp bool) {
	if status.SessionEnds {
		s.changes.cancel()
	}
	if status.Quit {
		s.screen.Exit()
		return
	}
	if status.Show != nil {
		s.noteTarget(*status.Show, isUp)
	}
	// A switch may have to wait for a change, whose progress the user should see.
	shows := status.Show != nil && s.opened()
	if shows && isUp {
		s.screen.Raise()
	}
	s.switching.Lock()
	defer s.switching.Unlock()
	switched := s.takeHome(status)
	if shows {
		s.toShow.Store(status.Show)
	}
	// A page that is about to be replaced must not take the target.
	if switched && isUp {
		s.screen.Reload()
	} else if shows && isUp {
		s.screen.Emit("show")
	}
}

// takeHome says whether the status has another home than was open. The caller holds s.switching.
func (s *Shell) takeHome(status tray.Status) (switched bool) {
	s.mutex.Lock()
	outdated := s.life.leaving || status.Revision < s.status.Revision
	s.mutex.Unlock()
	if outdated {
		return false
	}
	if switched = !s.current().is(status.Home); switched {
		s.switchTo(s.open(status))
	}
	s.show(status)
	return switched
}

// show tells the page which parts of the status have changed.
func (s *Shell) show(status tray.Status) {
	s.mutex.Lock()
	before, h := s.status, s.home
	s.status = status
	s.mutex.Unlock()
	if !reflect.DeepEqual(before.Alerts, status.Alerts) {
		s.emit("alerts")
	}
	if !reflect.DeepEqual(before.Queue, status.Queue) {
		s.emit("queue")
	}
	if before.Reading != status.Reading {
		s.emit("reading")
	}
	if before.Changes != status.Changes && h.service != nil {
		h.look.Raise()
	}
}

func (s *Shell) trayStatus() tray.Status {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return s.status
}

// reviveTray starts a tray on the open home, unless one answers, and waits until the window has attached to it.
func (s *Shell) reviveTray() error {
	if s.tray.Load() != nil {
		return nil
	}
	args := []string{tray.HiddenFlag}
	if h := s.current(); h.Sample {
		args = append(args, "--demo")
	} else if h.Named {
		args = append(args, "--home", h.Path)
	}
	if err := s.link.StartTray(args...); err != nil {
		return tray.ErrStopped.New().Because(err)
	}
	for deadline := time.Now().Add(trayStartTimeout); s.tray.Load() == nil; time.Sleep(redialEvery / 4) {
		if time.Now().After(deadline) {
			return tray.ErrStopped.New()
		}
	}
	return nil
}

// passForeground comes before DSH is raised from elsewhere, which Windows allows only if the process in front agrees.
func (s *Shell) passForeground() {
	if s.link.PassForeground != nil {
		s.link.PassForeground()
	}
}

// rereadInTray is for after a write, which may be in a folder that the tray does not watch.
func (s *Shell) rereadInTray() { _ = s.tray.Load().Reread() }
