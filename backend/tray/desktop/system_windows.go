package desktop

import (
	"runtime"
	"sync/atomic"
	"time"

	"github.com/getlantern/systray"

	"dsh-keeper/backend/internal/system/logbook"
	"dsh-keeper/backend/internal/system/winmsg"
	"dsh-keeper/backend/tray"
)

// The class and the message are internals of getlantern/systray v1.2.2.
const (
	trayWindowClass = "SystrayClass"
	trayMessage     = 0x401
	leftButtonUp    = 0x202
)

const (
	// iconTimeout is how long Explorer may refuse the icon before the window opens in its place.
	iconTimeout     = 2 * time.Minute
	longestRetry    = 30 * time.Second
	trayExitTimeout = 3 * time.Second
)

var (
	firstRetry = 2 * time.Second
	trayExited = make(chan struct{})
)

// controls is what the icon does to a tray.Tray.
type controls interface {
	Follow(tray.Target)
	Quit()
	EndSession()
}

// Start shows the icon as soon as Explorer takes it, and listens for clicks on it and on notifications.
func Start(t controls) *Desktop {
	follow := func(target tray.Target) {
		PassForeground()
		t.Follow(target)
	}
	d := &Desktop{Notifier: newNotifier(follow), icon: newTrayIcon(follow, t.Quit)}
	go func() {
		// The tray's hidden window gets its messages on the thread that made it.
		runtime.LockOSThread()
		// With neither icon nor window, the user could not open or quit Keeper.
		withoutIcon := time.AfterFunc(iconTimeout, func() { t.Follow(tray.Target{}) })
		for timeout := firstRetry; !runIcon(timeout, func() {
			withoutIcon.Stop()
			d.listen(t)
		}); timeout = min(2*timeout, longestRetry) {
			logbook.Log().Warn("the tray refused the icon")
		}
		close(trayExited)
		// The installer asks Keeper to quit by closing the icon's window.
		t.Quit()
	}()
	return d
}

// runIcon runs the library until its window is closed, and says false if that was for lack of an icon. At login Explorer may
// refuse one, and the library then neither reports it nor asks again.
func runIcon(timeout time.Duration, ready func()) bool {
	var decided, refused atomic.Bool
	ended := make(chan struct{})
	defer close(ended)
	go func() {
		for {
			select {
			case <-ended:
				return
			case <-time.After(timeout):
			}
			if !refused.Load() && decided.Swap(true) {
				return
			}
			refused.Store(true)
			if window := winmsg.OwnWindow(trayWindowClass); window != 0 {
				winmsg.Call("PostMessageW", window, winmsg.Close, 0, 0)
			}
		}
	}()
	systray.Run(func() {
		if !decided.Swap(true) {
			ready()
		}
	}, nil)
	return !refused.Load()
}

func (d *Desktop) listen(t controls) {
	err := winmsg.Intercept(trayWindowClass, func(message uint32, wParam, lParam uintptr) bool {
		switch {
		case message == trayMessage && lParam == leftButtonUp:
			// The library has no callback for a left click, and would open its menu.
			go d.icon.onOpen(tray.Target{})
			return true
		case message == winmsg.EndSession && wParam == 0:
			// The library would remove the icon although the shutdown was cancelled.
			return true
		case message == winmsg.EndSession:
			t.EndSession()
		}
		return false
	})
	if err != nil {
		logbook.Log().Warn("cannot hear a left click or a logoff", "error", err)
	}
	d.icon.build()
}

// HasIcon is false until Explorer has taken it.
func (d *Desktop) HasIcon() bool { return d.icon.isBuilt() }

// Stop waits for the icon to go, or Windows would keep showing it until the mouse passes over.
func (*Desktop) Stop() {
	if window := winmsg.OwnWindow(trayWindowClass); window != 0 {
		winmsg.Call("PostMessageW", window, winmsg.Close, 0, 0)
		select {
		case <-trayExited:
		case <-time.After(trayExitTimeout):
		}
	}
}

// PassForeground lets the window come to the front, from a launch or a click.
func PassForeground() { winmsg.PassForeground() }

// handOverToFirstRelease has nothing to do: the installer closes that version.
func handOverToFirstRelease() bool { return false }
