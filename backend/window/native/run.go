//go:build production || dev

package native

import (
	"context"
	"io"
	"net"
	"os"
	"os/exec"
	"runtime"
	"time"

	"dsh-keeper/backend/cli"
	"dsh-keeper/backend/internal/system/instance"
	"dsh-keeper/backend/internal/system/logbook"
	"dsh-keeper/backend/internal/system/programs"
	"dsh-keeper/backend/internal/wording"
	"dsh-keeper/backend/tray"
	"dsh-keeper/backend/tray/desktop"
	"dsh-keeper/backend/window"
)

// Run is the window if a tray started this process, and else the tray. Call it on the main goroutine.
func Run(launch cli.Launch, shell *window.Shell, services []any) error {
	a := &app{shell: shell, services: services, running: make(chan struct{})}
	switch {
	case launch.WindowOf != "":
		return a.runAlone(launch.WindowOf)
	case forBrowser || runtime.GOOS == "darwin":
		return a.runWithTray(launch)
	}
	return desktop.Run(launch, os.Executable)
}

func (a *app) runAlone(address string) error {
	release, err := instance.ClaimWindow()
	if err != nil {
		// The tray takes the lock for an instant when it looks for a window.
		time.Sleep(100 * time.Millisecond)
		if release, err = instance.ClaimWindow(); err != nil {
			return wording.New("window-already-open")
		}
	}
	defer release()
	dial := func() (io.ReadWriteCloser, error) {
		defer func() { address = "" }()
		return instance.Dial(address)
	}
	if err := a.shell.Connect(window.Link{Dial: dial, StartTray: startTray, PassForeground: desktop.PassForeground}); err != nil {
		return err
	}
	logbook.NoteStart()
	defer logbook.Log().Info("quit")
	desktop.OnSignal(a.Exit)
	return a.run(false, func(context.Context) {})
}

func startTray(args ...string) error {
	program, err := programs.Main()
	if err != nil {
		return err
	}
	started := exec.Command(program, args...)
	if err := started.Start(); err != nil {
		return err
	}
	go func() { _ = started.Wait() }()
	return nil
}

// runWithTray has both in one process, where they talk as they would between two.
func (a *app) runWithTray(launch cli.Launch) error {
	t := tray.New()
	// Browser tests run side by side, and beside the developer's own Keeper. One that needs second launches says so.
	if !forBrowser || os.Getenv("singleinstance") != "" {
		listener, err := tray.Claim(&launch)
		if listener == nil {
			return err
		}
		defer func() { _ = listener.Close() }()
		go t.AnswerAll(listener)
	}
	if !programs.HasDisplay() {
		return wording.New("window-no-display")
	}
	logbook.NoteStart()
	defer logbook.Log().Info("quit")
	icon := desktop.Start(t)
	defer icon.Stop()
	onRunning := a.joinTray(t, icon)
	t.Start(launch, icon, nil)
	defer t.Quit()
	err := a.shell.Connect(window.Link{SameProcess: true, Dial: func() (io.ReadWriteCloser, error) {
		ours, theirs := net.Pipe()
		go t.Answer(theirs)
		return ours, nil
	}})
	if err != nil {
		return err
	}
	a.beforeExit = t.Quit
	desktop.OnSignal(a.Exit)
	tray.RepairLogin()
	return a.run(launch.StaysInTray(), onRunning)
}
