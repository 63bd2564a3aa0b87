package tray

import (
	"context"
	"time"

	"dsh-keeper/backend/internal/system/logbook"
	"dsh-keeper/backend/internal/wording"
	"dsh-keeper/backend/keeper"
)

// WindowProgram runs the window's process.
type WindowProgram interface {
	// Run returns when the process has ended, and kills it when ctx ends.
	Run(ctx context.Context) error
	// IsRunning also sees a window that an earlier tray started.
	IsRunning() bool
}

// lookAgain is how soon to look again at a window that runs but has not attached.
const lookAgain = 200 * time.Millisecond

// exitTimeout is how long a window's process that has no work may take to exit. A hung webview would keep it for good.
var exitTimeout = 10 * time.Second

type windowState struct {
	// peer is the window that is attached, if any.
	peer *Calls
	// running says that a process started by this tray has not ended, and left that it has said goodbye.
	running, left bool
	// kill ends the process that this tray started last.
	kill context.CancelFunc
	// shownAt is the revision that first had the present Status.Show.
	shownAt int
	// lists is set until the window that is starting has taken them.
	lists func() ([]byte, error)
}

// show keeps the target until a window has taken it, since the present one may be on its way out.
func (t *Tray) show(target Target) {
	t.publish(func() {
		if !t.status.Quit {
			t.status.Show, t.window.shownAt = &target, t.status.Revision+1
		}
	})
	t.provideWindow()
}

func (t *Tray) provideWindow() {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	switch {
	case t.program == nil || t.status.Show == nil || t.window.peer != nil || t.window.running:
	case t.program.IsRunning():
		time.AfterFunc(lookAgain, t.provideWindow)
	default:
		ctx, kill := context.WithCancel(context.Background())
		t.window.running, t.window.left, t.window.kill = true, false, kill
		t.prepareLists()
		go t.runWindow(ctx)
	}
}

// killIfStuck ends a window's process that is to exit and does not, once it has left or if it never came up.
// Either way it runs no change. The caller holds the mutex.
func (t *Tray) killIfStuck() {
	if !t.window.running {
		return
	}
	kill := t.window.kill
	time.AfterFunc(exitTimeout, func() {
		t.mutex.Lock()
		defer t.mutex.Unlock()
		if peer := t.window.peer; t.window.left || peer == nil || peer.seen == 0 {
			kill()
		}
	})
}

func (t *Tray) runWindow(ctx context.Context) {
	err := t.program.Run(ctx)
	t.mutex.Lock()
	for t.window.peer != nil && t.window.peer.started {
		t.changed.Wait()
	}
	left := t.window.left
	t.mutex.Unlock()
	if !left {
		t.windowFailed(err)
	}
	t.publish(func() { t.window.running, t.window.lists = false, nil })
	t.provideWindow()
	keeper.ReleaseMemory()
}

// detach forgets a window whose connection has closed. For one that this tray started, runWindow says what happened.
func (t *Tray) detach(peer *Calls) {
	var failed bool
	t.publish(func() {
		if peer.closed = true; t.window.peer == peer {
			t.window.peer, failed = nil, !peer.started && !t.window.left
		}
	})
	if failed {
		t.windowFailed(nil)
	}
	t.provideWindow()
}

// windowFailed drops the target, so that a window that cannot start is not started over and over.
func (t *Tray) windowFailed(err error) {
	var unopened, quitting bool
	t.publish(func() { unopened, quitting, t.status.Show = t.status.Show != nil, t.status.Quit, nil })
	logbook.Log().Error("the window ended unasked", "opened", !unopened, "error", err)
	if quitting {
		return
	}
	title, body := wording.New("notify-window-died"), wording.New("notify-window-died-text")
	if unopened {
		title = wording.New("notify-window-failed")
	}
	language := t.language()
	if unopened && !t.desktop.HasIcon() {
		// Nothing of Keeper would be left to see, or to quit it with.
		t.publish(func() { t.failure = title.Because(err) })
		go t.Quit()
		return
	}
	t.notify(Notification{Title: title.In(language), Body: body.In(language)})
}
