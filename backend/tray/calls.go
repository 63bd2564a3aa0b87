package tray

import (
	"io"
	"maps"
	"net/rpc"
	"net/rpc/jsonrpc"
	"sync"

	"dsh-keeper/backend/cli"
	"dsh-keeper/backend/internal/capability/alerts"
	"dsh-keeper/backend/internal/change"
	"dsh-keeper/backend/internal/store/preferences"
	"dsh-keeper/backend/internal/system/programs"
	"dsh-keeper/backend/internal/wording"
)

// Status is all that the window needs of the tray. The rest it reads from the home.
type Status struct {
	// Revision rises with every change.
	Revision int
	Home     Home
	// Alerts has those that wait for the user, the oldest first, and then the turns that ended recently.
	Alerts []alerts.Alert
	// Queue is nil unless the tray is running the queue.
	Queue *change.QueueProgress
	// Reading is how far the tray has come with whole logs, as for the index.
	Reading Progress
	// Changes rises when the tray sees a change. No file shows one of DSH's state.
	Changes int
	// Damaged names the conversations in which the last deep check found damage.
	Damaged []string
	// Show asks the window to come up, until its next call of Next.
	Show *Target
	// Quit asks the window to exit, and SessionEnds to stop a change after its current item.
	Quit, SessionEnds bool
}

// None stands for no argument, or no result.
type None struct{}

// Outcome carries a reason whole, where an error would arrive as English text.
type Outcome struct{ Why *wording.Reason }

// Handover is a second launch.
type Handover struct {
	Launch cli.Launch
	// Display has its variables that name the screen, which may be a newer login's than the tray's.
	Display map[string]string
}

// Calls is what a second launch or the window may ask of the tray, over one connection.
// Any program of the user's can connect, DSH's agent too, so no call may confirm or make a change to a home.
// Follow can reject an approval or stop a turn, as the commands can.
type Calls struct {
	tray *Tray
	// These are under the tray's mutex. started says that the tray started this window, and seen is the revision it has acted on.
	started, closed bool
	seen            int
}

// Answer serves one connection until it closes.
func (t *Tray) Answer(connection io.ReadWriteCloser) {
	<-t.started
	calls, server := &Calls{tray: t}, rpc.NewServer()
	_ = server.Register(calls)
	server.ServeCodec(jsonrpc.NewServerCodec(watched{connection, sync.OnceFunc(func() { t.detach(calls) })}))
}

// watched reports the end of a connection at once. The server would first wait for Next, which waits for that report.
type watched struct {
	io.ReadWriteCloser
	ended func()
}

func (w watched) Read(buffer []byte) (int, error) {
	count, err := w.ReadWriteCloser.Read(buffer)
	if err != nil {
		w.ended()
	}
	return count, err
}

// Launch is Client.Launch.
func (c *Calls) Launch(second Handover, _ *None) error {
	programs.UseDisplay(second.Display)
	return c.tray.Relaunch(second.Launch)
}

// Attach is Client.Attach.
func (c *Calls) Attach(kept map[string]string, all *map[string]string) (err error) {
	t := c.tray
	t.publish(func() {
		if t.window.peer != nil || c.closed {
			err = wording.New("window-already-open")
			return
		}
		t.window.peer, t.window.left, c.started = c, false, t.window.running
		maps.Copy(t.kept, kept)
		*all = maps.Clone(t.kept)
	})
	return err
}

// Peek is Client.Peek.
func (c *Calls) Peek(_ None, status *Status) error {
	*status = c.tray.Status()
	return nil
}

// Next is Client.Next.
func (c *Calls) Next(seen int, status *Status) error {
	t := c.tray
	t.mutex.Lock()
	defer t.mutex.Unlock()
	if c.seen = seen; t.window.peer == c && seen >= t.window.shownAt {
		t.status.Show = nil
	}
	t.changed.Broadcast()
	for t.status.Revision == seen && !c.closed {
		t.changed.Wait()
	}
	*status = t.status
	return nil
}

// Open is Client.Open.
func (c *Calls) Open(wanted Home, outcome *Outcome) error {
	next := open(wanted)
	if next.Problem != nil && (wanted.Sample || wanted.Picked) {
		outcome.Why = next.Problem
	} else {
		c.tray.switchTo(next)
	}
	return nil
}

// LeaveSample is Client.LeaveSample.
func (c *Calls) LeaveSample(_ None, _ *None) error {
	if h := c.tray.current(); h.Sample {
		c.tray.switchTo(open(homeFor(cli.Launch{Home: h.replaced})))
	}
	return nil
}

// Follow is Client.Follow.
func (c *Calls) Follow(target Target, _ *None) error {
	c.tray.Follow(target)
	return nil
}

// Prefer is Client.Prefer.
func (c *Calls) Prefer(chosen preferences.Preferences, _ *None) error {
	c.tray.prefer(chosen)
	return nil
}

// Reread is Client.Reread.
func (c *Calls) Reread(_ None, _ *None) error {
	if service := c.tray.current().service; service != nil {
		service.Catalog.Invalidate()
	}
	return nil
}

// Index is Client.Index.
func (c *Calls) Index(_ None, _ *None) error {
	if service := c.tray.current().service; service != nil {
		service.Search.IndexNow()
	}
	return nil
}

// Damaged is Client.Damaged.
func (c *Calls) Damaged(ids []string, _ *None) error {
	c.tray.learnDamage(ids)
	return nil
}

// TestAlert is Client.TestAlert.
func (c *Calls) TestAlert(withSound bool, outcome *Outcome) error {
	outcome.Why = wording.Of(c.tray.testAlert(withSound))
	return nil
}

// Keep is Client.Keep.
func (c *Calls) Keep(values map[string]string, _ *None) error {
	c.tray.mutex.Lock()
	defer c.tray.mutex.Unlock()
	maps.Copy(c.tray.kept, values)
	maps.DeleteFunc(c.tray.kept, func(_, value string) bool { return value == "" })
	return nil
}

// Closed is Client.Closed.
func (c *Calls) Closed(_ None, _ *None) error {
	if !c.tray.desktop.HasIcon() {
		go c.tray.Quit()
	}
	return nil
}

// Leave is Client.Leave.
func (c *Calls) Leave(_ None, _ *None) error {
	c.tray.publish(func() {
		if c.tray.window.peer == c {
			c.tray.window.left = true
			c.tray.killIfStuck()
		}
	})
	return nil
}
