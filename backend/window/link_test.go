package window

import (
	"context"
	"errors"
	"io"
	"net"
	"path/filepath"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"dsh-keeper/backend/cli"
	"dsh-keeper/backend/internal/capability/archive"
	"dsh-keeper/backend/internal/capability/usage"
	"dsh-keeper/backend/internal/change"
	"dsh-keeper/backend/internal/dsh/layout"
	"dsh-keeper/backend/internal/fsx"
	"dsh-keeper/backend/internal/testkit/faults"
	"dsh-keeper/backend/keeper"
	"dsh-keeper/backend/tray"
)

// pair plays both processes. It is the tray's WindowProgram.
type pair struct {
	t       *testing.T
	desktop *fakeScreen
	tray    atomic.Pointer[tray.Tray]
	windows chan *process
	// cannotStart makes a window's process fail before it attaches.
	cannotStart atomic.Bool
	running     atomic.Int32
	// faults reach what a window writes.
	faults faults.Injector
}

type process struct {
	*Shell
	screen     *fakeScreen
	connection atomic.Pointer[net.Conn]
	exit       func()
	exited     chan struct{}
}

func startPair(t *testing.T, launch cli.Launch) *pair {
	newUser(t)
	p := &pair{t: t, desktop: newScreen(), windows: make(chan *process, 10)}
	p.startTray(launch)
	return p
}

func (p *pair) startTray(launch cli.Launch) {
	started := tray.New()
	p.tray.Store(started)
	started.Start(launch, p.desktop, p)
	p.t.Cleanup(started.Quit)
}

func (p *pair) IsRunning() bool { return p.running.Load() > 0 }

func (p *pair) Run(context.Context) error {
	if p.cannotStart.Load() {
		return errors.New("exit status 1")
	}
	p.running.Add(1)
	defer p.running.Add(-1)
	w := &process{Shell: NewShell(), screen: newScreen(), exited: make(chan struct{})}
	w.exit, w.life.linger = sync.OnceFunc(func() { close(w.exited) }), time.Millisecond
	w.openHome = func(path string) (*keeper.Service, error) {
		usual, err := keeper.Open(path)
		if err != nil {
			return nil, err
		}
		return keeper.OpenFor(usual.User, layout.Home{Dir: usual.Home(), Writer: p.faults.Writer()})
	}
	w.screen.onExit = func() {
		w.Close()
		w.exit()
	}
	err := w.Connect(Link{StartTray: p.restartTray, Dial: func() (io.ReadWriteCloser, error) {
		running := p.tray.Load()
		if running == nil {
			return nil, net.ErrClosed
		}
		ours, theirs := net.Pipe()
		w.connection.Store(&ours)
		go running.Answer(theirs)
		return ours, nil
	}})
	if err == nil {
		w.Start(w.screen)
		p.windows <- w
		<-w.exited
	}
	return err
}

func (p *pair) restartTray(args ...string) error {
	cli.Desktop{OpenWindow: func(launch cli.Launch) error {
		p.startTray(launch)
		return nil
	}}.Run(args, io.Discard, io.Discard)
	return nil
}

// window gives the next one that starts, once the tray knows that it is up.
func (p *pair) window() *process {
	w := <-p.windows
	await(p.t, "the window to take its target", func() bool { return p.tray.Load().Status().Show == nil })
	return w
}

func (w *process) hasExited() bool {
	select {
	case <-w.exited:
		return true
	default:
		return false
	}
}

// crash ends the process with no goodbye.
func (w *process) crash() {
	w.live(func(life *lifetime) { life.leaving = true })
	w.tray.Swap(nil).Close()
	w.screen.onExit()
}

func TestAClosedWindowExitsAndTheNextGetsItsTargetAndWhatWasKept(t *testing.T) {
	p := startPair(t, cli.Launch{Demo: true, Hidden: true})
	require.NoError(t, p.tray.Load().Relaunch(cli.Launch{Hidden: true}))
	assert.Nil(t, p.tray.Load().Status().Show, "a hidden launch opens nothing")

	require.NoError(t, p.tray.Load().Relaunch(cli.Launch{Hidden: true, Target: tray.InKeeper("first")}))
	first := p.window()
	assert.Equal(t, tray.InKeeper("first"), (&Resume{first.Shell}).TakeTarget())
	assert.Zero(t, (&Resume{first.Shell}).TakeTarget())
	for _, kept := range [][2]string{{"drafts", "half a thought"}, {"gone", "soon"}, {"gone", ""}} {
		(&Resume{first.Shell}).Keep(kept[0], kept[1])
	}
	sample := (&Homes{first.Shell}).Startup()
	first.Closed(nil)
	<-first.exited

	p.tray.Load().Follow(tray.PanelQueue)
	second := p.window()
	assert.Equal(t, tray.PanelQueue, (&Resume{second.Shell}).TakeTarget())
	assert.Equal(t, map[string]string{"drafts": "half a thought"}, (&Resume{second.Shell}).Kept())
	assert.Equal(t, sample, (&Homes{second.Shell}).Startup())
	assert.Empty(t, p.desktop.notifications)

	p.tray.Load().Quit()
	assert.True(t, second.hasExited())
	assert.NoDirExists(t, sample.Home)
}

func TestAClickWhileTheWindowIsOnItsWayOutOpensAnother(t *testing.T) {
	p := startPair(t, cli.Launch{})
	first := p.window()
	first.live(func(life *lifetime) { life.leaving = true })
	p.tray.Load().Follow(tray.PanelBin)
	first.screen.Exit()
	assert.Equal(t, tray.PanelBin, (&Resume{p.window().Shell}).TakeTarget())
}

func candidates(t *testing.T, shell *Shell) *archive.Request {
	listing, err := (&Conversations{shell}).List(0)
	require.NoError(t, err)
	request := &archive.Request{}
	for _, conversation := range listing.Changed {
		if conversation.Candidate {
			request.IDs = append(request.IDs, conversation.ID)
		}
	}
	require.Greater(t, len(request.IDs), 2)
	return request
}

func TestAClosedWindowStaysForItsChangeAndForTypedText(t *testing.T) {
	w := startPair(t, cli.Launch{Demo: true}).window()
	request := candidates(t, w.Shell)
	w.screen.duringChange(func() {
		w.Closed(nil)
		assert.Never(t, w.isLeaving, 20*time.Millisecond, time.Millisecond)
		(&Resume{w.Shell}).Hold(true)
	})
	plan, err := (&Changes{w.Shell}).Apply(change.Encode(request))
	require.NoError(t, err)
	assert.Equal(t, len(request.IDs), countDone(plan))
	assert.Never(t, w.isLeaving, 20*time.Millisecond, time.Millisecond)
	(&Resume{w.Shell}).Hold(false)
	<-w.exited
}

func TestAClosedWindowStaysForAFileThatItIsSaving(t *testing.T) {
	p := startPair(t, cli.Launch{Demo: true})
	w := p.window()
	folder, id := t.TempDir(), candidates(t, w.Shell).IDs[0]
	w.screen.picks = filepath.Join(folder, "saved")
	for name, save := range map[string]func() error{
		"usage": func() error { return (&Usage{w.Shell}).Export(usage.Request{By: "day"}, false, w.screen.picks) },
		"Markdown": func() error {
			_, err := (&Viewer{w.Shell}).SaveMarkdown(id, false)
			return err
		},
	} {
		var writes int
		stop := p.faults.InterceptIn(folder, func(string, string) error {
			w.Closed(nil)
			assert.Never(t, w.isLeaving, 20*time.Millisecond, time.Millisecond, name)
			w.opened()
			writes++
			return nil
		})
		require.NoError(t, save())
		stop()
		assert.Positive(t, writes)
	}
}

func TestNothingIsSavedWhereTheHomesWriterRefuses(t *testing.T) {
	p := startPair(t, cli.Launch{Demo: true})
	w := p.window()
	id := candidates(t, w.Shell).IDs[0]
	w.screen.picks = filepath.Join(w.current().Path, "saved")
	defer p.faults.Intercept(func(string, string) error { return fsx.ErrInWSL.New() })()

	_, markdown := (&Viewer{w.Shell}).SaveMarkdown(id, false)
	_, brief := (&Viewer{w.Shell}).SaveBrief(id, "A brief")
	for _, err := range []error{markdown, brief, (&Usage{w.Shell}).Export(usage.Request{By: "day"}, false, w.screen.picks)} {
		assert.ErrorIs(t, err, fsx.ErrInWSL)
	}
	assert.NoFileExists(t, w.screen.picks)
}

func TestAnAlertInTheWindowLetsTheTrayRaiseDSH(t *testing.T) {
	w := startPair(t, cli.Launch{Demo: true}).window()
	var passed bool
	w.link.PassForeground = func() { passed = true }
	require.NoError(t, (&Alerts{w.Shell}).Open("any"))
	assert.True(t, passed)
}

func TestALogoffStopsAChangeAfterItsCurrentItem(t *testing.T) {
	p := startPair(t, cli.Launch{Demo: true})
	w := p.window()
	request := candidates(t, w.Shell)
	w.screen.duringChange(func() {
		go p.tray.Load().EndSession()
		await(t, "the window to hear", w.isLeaving)
	})
	plan, err := (&Changes{w.Shell}).Apply(change.Encode(request))
	require.NoError(t, err)
	assert.Less(t, countDone(plan), len(request.IDs))
	require.NoError(t, p.tray.Load().Wait())
}

func TestTheTraySaysThatItsWindowDiedOrCannotStart(t *testing.T) {
	p := startPair(t, cli.Launch{})
	w := p.window()
	(&Resume{w.Shell}).Keep("drafts", "kept")
	w.crash()
	died := <-p.desktop.notifications
	assert.Equal(t, "Keeper's window closed unexpectedly", died.Title)

	p.tray.Load().Follow(died.Target)
	w = p.window()
	assert.Equal(t, "kept", (&Resume{w.Shell}).Kept()["drafts"])
	w.Closed(nil)
	<-w.exited

	p.cannotStart.Store(true)
	p.tray.Load().Follow(tray.Target{})
	assert.Equal(t, "Keeper's window could not be opened.", (<-p.desktop.notifications).Title)
	p.desktop.noIcon.Store(true)
	p.tray.Load().Follow(tray.Target{})
	assert.Equal(t, "notify-window-failed", codeOf(p.tray.Load().Wait()), "with no icon, nothing of Keeper would show")
}

func TestTheWindowWorksOnWithoutItsTrayAndStartsAnother(t *testing.T) {
	home := emptyHome(t, t.TempDir())
	p := startPair(t, cli.Launch{Home: home})
	w := p.window()
	homes := &Homes{w.Shell}
	p.tray.Store(nil)
	require.NoError(t, (*w.connection.Load()).Close())
	await(t, "the window to notice", func() bool { return !homes.HasTray() })

	require.NoError(t, (&Settings{w.Shell}).Set("alertSound", "false"))
	assert.Equal(t, "window-tray-stopped", codeOf((&Alerts{w.Shell}).Test()))
	(&Resume{w.Shell}).Keep("drafts", "typed meanwhile")

	require.NoError(t, homes.StartTray())
	assert.Equal(t, home, p.tray.Load().Status().Home.Path)
	assert.Zero(t, w.screen.reloads.Load())
	w.Closed(nil)
	<-w.exited
	p.tray.Load().Follow(tray.Target{})
	assert.Equal(t, "typed meanwhile", (&Resume{p.window().Shell}).Kept()["drafts"])
}

func TestSecondLaunchSwitchesBothOnlyWhenItNamesAnotherHome(t *testing.T) {
	p := startPair(t, cli.Launch{Demo: true})
	w := p.window()
	sample := (&Homes{w.Shell}).Startup()
	require.True(t, sample.Sample)
	for raised, same := range []cli.Launch{{}, {Demo: true}, {Home: sample.Home}} {
		require.NoError(t, p.tray.Load().Relaunch(same))
		await(t, "the window to come up", func() bool { return int(w.screen.raises.Load()) > raised && p.tray.Load().Status().Show == nil })
	}
	assert.Zero(t, w.screen.reloads.Load())

	other := emptyHome(t, t.TempDir())
	require.NoError(t, p.tray.Load().Relaunch(cli.Launch{Home: other, Target: tray.InKeeper("third")}))
	await(t, "the target", func() bool { return p.tray.Load().Status().Show == nil })
	assert.Equal(t, other, (&Homes{w.Shell}).Startup().Home)
	assert.Equal(t, "third", (&Resume{w.Shell}).TakeTarget().Conversation)
	assert.EqualValues(t, 1, w.screen.reloads.Load())
	p.tray.Load().Quit()
	assert.NoDirExists(t, sample.Home)
}
