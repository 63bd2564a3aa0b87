// Package window is what the window does, apart from any toolkit: it opens homes, answers the page's calls
// and keeps the tray current. Package native puts it on the screen.
package window

import (
	"sync"
	"sync/atomic"

	"dsh-keeper/backend/cli"
	"dsh-keeper/backend/internal/system/chime"
	"dsh-keeper/backend/internal/wording"
	"dsh-keeper/backend/tray"
)

// Screen is the window, the tray and the rest of the user's desktop. Any goroutine may call it.
type Screen interface {
	// Emit sends an event to the page.
	Emit(event string, payload ...any)
	Raise()
	Reload()
	SetTheme(theme string)
	// The pickers give "" when the user cancels. An extension has no dot.
	PickFolder(title string) (string, error)
	PickFile(title, extension string) (string, error)
	PickSaveFile(title, name, extension string) (string, error)
	Reveal(path string) error
	CopyText(text string) error
	ShowMenu(tray.Menu)
	Notify(tray.Notification) error
	// Withdraw takes down the notification that has this key, where the system can.
	Withdraw(key string)
	Play(chime.Kind) error
	OpenURL(url string)
}

// Shell is the running app.
type Shell struct {
	launch         cli.Launch
	preferences    *preferenceFile
	systemLanguage string

	screen Screen
	// started is closed once the screen is set and the first home was tried. The page may call before that.
	started chan struct{}

	// switching is held while a home is opened or closed.
	switching sync.Mutex
	closed    bool

	mutex  sync.Mutex
	home   *home
	status tray.State

	// drawing keeps an older menu from being shown after a newer one.
	drawing sync.Mutex

	toShow atomic.Pointer[string]
	// exported has the paths of the zips written in this run.
	exported sync.Map
}

// NewShell reads the preferences. It opens no home yet, since this may turn out to be a second launch.
func NewShell(launch cli.Launch) *Shell {
	s := &Shell{
		launch:         launch,
		preferences:    loadPreferences(),
		systemLanguage: systemLanguage(),
		started:        make(chan struct{}),
		home:           &home{problem: wording.New("window-no-home")},
	}
	s.toShow.Store(&launch.Open)
	return s
}

// StartsHidden says whether the window is to stay closed at first.
func (s *Shell) StartsHidden() bool { return staysInTray(s.launch) }

func staysInTray(launch cli.Launch) bool { return launch.Hidden && launch.Open == "" }

// Start opens the home that the launch asks for.
func (s *Shell) Start(screen Screen) {
	s.switching.Lock()
	s.screen = screen
	s.switching.Unlock()
	s.switchTo(s.openFor(s.launch))
	close(s.started)
}

// Relaunch answers a second launch. If that names another home, the window switches to it.
func (s *Shell) Relaunch(launch cli.Launch) {
	<-s.started
	if !staysInTray(launch) {
		s.screen.Raise()
	}
	if !s.current().satisfies(launch) {
		s.switchTo(s.openFor(launch))
		s.toShow.Store(&launch.Open)
		s.screen.Reload()
	} else if launch.Open != "" {
		s.Follow(tray.InKeeper(launch.Open))
	}
}

// Close waits for a running change, ends the offer of Undo and closes the home. It may be called again.
func (s *Shell) Close() {
	s.switching.Lock()
	defer s.switching.Unlock()
	s.closed = true
	s.swap(&home{problem: wording.New("window-quitting")}).close()
}

// Preferences gives the window's preferences.
func (s *Shell) Preferences() Preferences { return s.preferences.get().Preferences }

// showPanel raises the window on a panel, or on the current one if panel is empty.
func (s *Shell) showPanel(panel string) {
	s.screen.Raise()
	if panel == "" {
		return
	}
	// A page that is still loading misses the event, and starts on the remembered panel instead.
	_ = s.preferences.update(func(stored *storedPreferences) { stored.Panel = panel })
	s.screen.Emit("navigate", panel)
	s.markPanelSeen(panel)
	s.drawMenu()
}
