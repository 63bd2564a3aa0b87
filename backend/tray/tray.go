// Package tray is the process that runs all day. It serves the open home, decides what the icon, its menu and the
// notifications say, and starts the window when that is wanted. Package desktop puts it on the screen.
package tray

import (
	"sync"

	"dsh-keeper/backend/cli"
	"dsh-keeper/backend/internal/fsx"
	"dsh-keeper/backend/internal/store/preferences"
	"dsh-keeper/backend/internal/system/chime"
	"dsh-keeper/backend/internal/wording"
)

// Desktop is the icon and the notifications. Any goroutine may call it.
type Desktop interface {
	ShowMenu(Menu)
	// HasIcon says whether the user can see the icon, and so open and quit Keeper with no window.
	HasIcon() bool
	Notify(Notification) error
	// Withdraw takes down the notification that has this key, where the system can.
	Withdraw(key string)
	Play(chime.Kind) error
	OpenURL(url string) error
}

// Tray is the running app, apart from its window.
type Tray struct {
	desktop Desktop
	// program is nil where the window is part of this process.
	program WindowProgram
	started chan struct{}

	// switching is held while a home is opened. retiring counts the homes that are not closed yet.
	switching sync.Mutex
	retiring  sync.WaitGroup

	mutex sync.Mutex
	// changed is broadcast whenever status or window changes.
	changed     *sync.Cond
	preferences preferences.Preferences
	home        *home
	state       State
	status      Status
	window      windowState
	// kept is what the page wants back when the window is next opened. It may hold drafts, so it never goes to disk.
	kept    map[string]string
	failure error

	// drawing keeps an older menu from being shown after a newer one.
	drawing sync.Mutex

	ending sync.Once
	ended  chan struct{}
}

// New makes a Tray whose calls wait for Start.
func New() *Tray {
	t := &Tray{
		started: make(chan struct{}), ended: make(chan struct{}), kept: map[string]string{},
		preferences: preferences.Load(fsx.Direct).Get().Preferences, home: &home{},
	}
	t.changed = sync.NewCond(&t.mutex)
	return t
}

// Start opens the home that the launch asks for, and the window unless the launch is hidden.
func (t *Tray) Start(launch cli.Launch, desktop Desktop, program WindowProgram) {
	t.desktop, t.program = desktop, program
	t.switchTo(open(homeFor(launch)))
	if !launch.StaysInTray() {
		t.show(launch.Target)
	}
	close(t.started)
	t.testAlertFor(launch)
}

// Relaunch answers a second launch, and switches to its home if it names another. It fails once Keeper is quitting.
func (t *Tray) Relaunch(launch cli.Launch) error {
	<-t.started
	if !t.current().satisfies(launch) {
		t.switchTo(open(homeFor(launch)))
	}
	if !launch.StaysInTray() {
		t.Follow(launch.Target)
	}
	t.testAlertFor(launch)
	if t.Status().Quit {
		return wording.New("window-quitting")
	}
	return nil
}

// Follow answers a click on the tray or a notification.
func (t *Tray) Follow(target Target) {
	<-t.started
	if EndsWait(target) {
		t.interrupt(target)
		return
	}
	if id := target.Conversation; id != "" {
		t.forgetEnded(id)
		if target.PreferDSH && t.showInDSH(id) {
			return
		}
	}
	t.markSeen(target.Panel)
	t.show(target)
}

func (t *Tray) showInDSH(id string) bool {
	h := t.current()
	if h.service == nil {
		return false
	}
	url, err := h.service.Bridge.OpenInDSH(h.ctx, id)
	if url != "" {
		err = t.desktop.OpenURL(url)
	}
	return err == nil
}

// Quit closes the window and the home, and returns when a change that is under way has finished.
func (t *Tray) Quit() {
	<-t.started
	t.ending.Do(func() {
		t.publish(func() {
			t.status.Quit, t.status.Show = true, nil
			t.killIfStuck()
		})
		t.switching.Lock()
		t.retire(t.current(), func() bool { return t.window.peer == nil && !t.window.running })
		t.switching.Unlock()
		t.retiring.Wait()
		t.withdrawAll()
		close(t.ended)
	})
}

// EndSession is Quit for a logoff, which allows seconds: a change stops after its current item, and nothing is tidied.
func (t *Tray) EndSession() {
	t.publish(func() { t.status.SessionEnds = true })
	t.Quit()
}

// Wait returns once Keeper has quit. Its error says that it did so because no window could be opened.
func (t *Tray) Wait() error {
	<-t.ended
	t.mutex.Lock()
	defer t.mutex.Unlock()
	return t.failure
}

// publish makes a change that the window is to hear of.
func (t *Tray) publish(change func()) {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	change()
	t.status.Revision++
	t.changed.Broadcast()
}

// Status gives what the window would be told now.
func (t *Tray) Status() Status {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	return t.status
}

func (t *Tray) language() string {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	return t.preferences.ShownLanguage()
}

// prefer takes the preferences that the window has saved.
func (t *Tray) prefer(chosen preferences.Preferences) {
	t.mutex.Lock()
	before := t.preferences
	t.preferences = chosen
	t.mutex.Unlock()
	if chosen.Panel != before.Panel {
		t.markSeen(chosen.Panel)
	}
	if chosen.Language != before.Language {
		t.drawMenu()
	}
}
