package window

import (
	"time"

	"dsh-keeper/backend/tray"
)

// lifetime decides when a closed window's process exits. It is under the Shell's mutex.
type lifetime struct {
	// linger is how long a closed window stays, so that it is back at once for a user who closed it too soon.
	linger time.Duration
	closed bool
	// forDSH says that the window is open only because of a click in DSH's page.
	forDSH bool
	// working counts what the user started and has not ended. held says that the page has text which would be lost.
	working int
	held    bool
	leaving bool
	// round outdates the timers that were set before.
	round int
}

// Closed says that the user has closed the window, at this size unless it is nil. It does not wait, and takes effect at
// once, so that a click which opens the window again straight away counts as the later one.
func (s *Shell) Closed(size *Size) {
	s.live(func(life *lifetime) { life.closed = true })
	go func() {
		if size != nil {
			s.RememberSize(*size)
		}
		<-s.started
		// With no tray, nothing could open it again.
		if s.tray.Load().Closed() != nil {
			s.screen.Exit()
		}
	}()
}

// opened says whether the window can still come up. If not, the tray starts another.
func (s *Shell) opened() (inTime bool) {
	s.live(func(life *lifetime) { life.closed, inTime = false, !life.leaving })
	return inTime
}

// noteTarget comes before opened. isUp is false for a window that is only now appearing.
func (s *Shell) noteTarget(target tray.Target, isUp bool) {
	s.live(func(life *lifetime) { life.forDSH = target.FromDSH && (life.forDSH || life.closed || !isUp) })
}

// stay keeps the process until the work has ended, and then for long enough that the page takes in the result.
func (s *Shell) stay() (ended func()) {
	s.live(func(life *lifetime) { life.working++ })
	return func() { s.live(func(life *lifetime) { life.working-- }) }
}

func (s *Shell) live(change func(*lifetime)) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	life := &s.life
	change(life)
	life.round++
	if !life.closed || life.working > 0 || life.held || s.link.SameProcess {
		return
	}
	round := life.round
	time.AfterFunc(life.linger, func() {
		s.mutex.Lock()
		due := life.round == round
		life.leaving = life.leaving || due
		s.mutex.Unlock()
		if due {
			s.screen.Exit()
		}
	})
}

func (s *Shell) isClosed() bool {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return s.life.closed
}

func (s *Shell) isLeaving() bool {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return s.life.leaving
}
