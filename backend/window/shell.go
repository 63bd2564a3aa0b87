// Package window is what the window's process does, apart from any toolkit: it opens the home that the tray serves, and
// answers the page's calls from a backend of its own. Package native puts it on the screen.
package window

import (
	"context"
	"image"
	"reflect"
	"sync"
	"sync/atomic"
	"time"

	"dsh-keeper/backend/internal/fsx"
	"dsh-keeper/backend/internal/store/preferences"
	"dsh-keeper/backend/internal/system/logbook"
	"dsh-keeper/backend/internal/wording"
	"dsh-keeper/backend/keeper"
	"dsh-keeper/backend/tray"
)

// Screen is the window and the rest of the user's desktop. Any goroutine may call it.
type Screen interface {
	// Emit sends an event to the page.
	Emit(event string, payload ...any)
	Raise()
	// TakeFront is Raise for a click in another program, which the system does not let pass the front on.
	TakeFront()
	// StepBack minimises the window or closes it, so that the one behind it is in front again.
	StepBack(closing bool)
	Reload()
	SetTheme(theme string)
	// The pickers give "" when the user cancels. An extension has no dot.
	PickFolder(title string) (string, error)
	PickFile(title, extension string) (string, error)
	PickSaveFile(title, name, extension string) (string, error)
	Reveal(path string) error
	CopyText(text string) error
	OpenURL(url string) error
	// Exit closes the Shell and ends the process. It does not wait.
	Exit()
}

// Shell is the running window.
type Shell struct {
	preferences *preferences.File
	openHome    func(path string) (*keeper.Service, error)

	link Link
	// tray is nil while none answers.
	tray atomic.Pointer[tray.Client]

	screen Screen
	// started is closed once the screen is set. The page may call before that.
	started chan struct{}

	// switching is held while a home is opened or closed, or the tray's status is taken in.
	switching sync.Mutex
	// stopAsking ends the requests to the tray's index.
	stopAsking func()

	mutex  sync.Mutex
	home   *home
	status tray.Status
	// kept is a copy of what the tray keeps for the page, so that it outlasts either process.
	kept map[string]string
	life lifetime

	changes cancellable
	toShow  atomic.Pointer[tray.Target]
	// exported has the paths of the zips written in this run.
	exported sync.Map
}

// NewShell reads the preferences. It has no home until Connect.
func NewShell() *Shell {
	return &Shell{
		preferences: preferences.Load(fsx.Direct), openHome: keeper.Open, started: make(chan struct{}), stopAsking: func() {},
		home: &home{Home: tray.Home{Problem: wording.New("window-no-home")}},
		kept: map[string]string{}, life: lifetime{linger: time.Minute},
	}
}

// Start lets the page's calls through, and follows the tray from then on. Connect must have succeeded.
func (s *Shell) Start(screen Screen) {
	s.screen = screen
	// The page starts on its target, and a window that is only now appearing needs no raising.
	status, err := s.tray.Load().Peek()
	if err == nil {
		s.take(status, false)
	}
	close(s.started)
	// In the tray's process the window may have started hidden.
	if status.Show != nil && s.link.SameProcess {
		screen.Raise()
	}
	go s.followTray(status.Revision)
}

// Close waits for a running change, closes the home and leaves the tray. It may be called again.
func (s *Shell) Close() {
	s.mutex.Lock()
	s.life.leaving = true
	s.mutex.Unlock()
	s.switching.Lock()
	defer s.switching.Unlock()
	s.switchTo(&home{Home: tray.Home{Problem: wording.New("window-quitting")}})
	client := s.tray.Swap(nil)
	// For a window that never came up, the tray is to say so.
	if s.hasStarted() {
		_ = client.Leave()
	}
	client.Close()
}

// EndSession is Close for a logoff, which allows seconds: a change stops after its current item.
func (s *Shell) EndSession() {
	s.changes.cancel()
	s.Close()
}

func (s *Shell) hasStarted() bool {
	select {
	case <-s.started:
		return true
	default:
		return false
	}
}

// emit is for work that may begin before there is a screen. A page that starts later asks for everything anyway.
func (s *Shell) emit(event string, payload ...any) {
	if s.hasStarted() {
		s.screen.Emit(event, payload...)
	}
}

// Preferences gives the window's preferences.
func (s *Shell) Preferences() preferences.Preferences { return s.preferences.Get().Preferences }

func (s *Shell) language() string { return s.Preferences().ShownLanguage() }

// Size is the window's, before the screen's scale.
type Size = preferences.Size

// Point is a place on the desktop.
type Point = preferences.Point

// Within moves a window as little as it takes to lie in an area, and shrinks it if it must.
func Within(frame, area image.Rectangle) image.Rectangle {
	width, height := min(frame.Dx(), area.Dx()), min(frame.Dy(), area.Dy())
	x, y := min(max(frame.Min.X, area.Min.X), area.Max.X-width), min(max(frame.Min.Y, area.Min.Y), area.Max.Y-height)
	return image.Rect(x, y, x+width, y+height)
}

var usualSize, leastSize = Size{Width: 1180, Height: 740}, Size{Width: 860, Height: 540}

// Sizes gives the size to open with and the least one. Both fit the room on the screen, unless that is zero.
func (s *Shell) Sizes(room Size) (opening, least Size) {
	opening, least = s.preferences.Get().Size, leastSize
	if opening.Width <= 0 || opening.Height <= 0 {
		opening.Width, opening.Height = usualSize.Width, usualSize.Height
	}
	opening.Width, opening.Height = max(opening.Width, least.Width), max(opening.Height, least.Height)
	if room.Width > 0 && room.Height > 0 {
		for _, size := range []*Size{&opening, &least} {
			size.Width, size.Height = min(size.Width, room.Width), min(size.Height, room.Height)
		}
	}
	return opening, least
}

// RememberSize keeps the earlier size of a maximised window, to which it returns.
func (s *Shell) RememberSize(size Size) {
	before := s.preferences.Get().Size
	if size.Maximised {
		// The earlier corner would lead to another monitor if the window has been moved there since.
		if size.Corner == nil || before.Corner != nil &&
			image.Point(*before.Corner).Sub(image.Point(*size.Corner)).In(image.Rect(0, 0, size.Width, size.Height)) {
			size.Corner = before.Corner
		}
		size.Width, size.Height = before.Width, before.Height
	}
	if reflect.DeepEqual(size, before) {
		return
	}
	if err := s.preferences.Update(func(stored *preferences.Stored) { stored.Size = size }); err != nil {
		logbook.Log().Warn("cannot remember the window's size", "error", err)
	}
}

// askTrayToIndex leaves long work on the index to the tray, for as long as this home and that tray last.
func (s *Shell) askTrayToIndex() {
	s.stopAsking()
	h, client := s.current(), s.tray.Load()
	if h.service == nil || client == nil {
		return
	}
	ctx, stop := context.WithCancel(h.ctx)
	var asking sync.WaitGroup
	asking.Go(func() { h.service.Search.LeaveIndexing(ctx, func() { _ = client.Index() }) })
	s.stopAsking = func() {
		stop()
		asking.Wait()
	}
}
