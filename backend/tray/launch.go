package tray

import (
	"context"
	"errors"
	"net"
	"os"
	"os/exec"
	"strings"
	"time"

	"dsh-keeper/backend/cli"
	"dsh-keeper/backend/internal/dsh/layout"
	"dsh-keeper/backend/internal/system/instance"
	"dsh-keeper/backend/internal/wording"
)

const (
	// handOverTimeout is how long a launch waits for a Keeper that is starting, or finishing a change before it quits.
	handOverTimeout = 2 * time.Minute
	handOverRetry   = 100 * time.Millisecond
)

// Claim makes this process the user's one tray, or else hands the launch to that and gives nil.
func Claim(launch *cli.Launch) (*instance.Listener, error) {
	if err := leaveWorkingFolder(launch); err != nil {
		return nil, err
	}
	for deadline := time.Now().Add(handOverTimeout); time.Now().Before(deadline); time.Sleep(handOverRetry) {
		if listener, err := instance.Listen(); !errors.Is(err, instance.ErrTaken) {
			return listener, err
		}
		if connection, err := instance.Dial(""); err == nil {
			client := NewClient(connection)
			err = client.Launch(*launch)
			client.Close()
			if err == nil {
				return nil, nil
			}
		}
	}
	return nil, wording.New("window-not-answering")
}

// leaveWorkingFolder first makes the homes' paths absolute. Windows cannot rename or delete a folder that a process
// works in, and Keeper may have been started from a terminal in a project.
func leaveWorkingFolder(launch *cli.Launch) error {
	if launch.Home != "" {
		home, err := layout.Resolve(launch.Home)
		if err != nil {
			return err
		}
		launch.Home = home.Dir
	}
	if own, err := layout.Resolve(""); err == nil && strings.TrimSpace(os.Getenv("DSH_HOME")) != "" {
		_ = os.Setenv("DSH_HOME", own.Dir)
	}
	if user, err := os.UserHomeDir(); err == nil {
		_ = os.Chdir(user)
	}
	return nil
}

// AnswerAll serves second launches and the window until the listener closes.
func (t *Tray) AnswerAll(listener *instance.Listener) {
	for {
		connection, err := listener.Accept()
		switch {
		case err == nil:
			go t.Answer(connection)
		case errors.Is(err, net.ErrClosed):
			return
		default:
			// The process may be out of descriptors for a moment.
			time.Sleep(handOverRetry)
		}
	}
}

// WindowProcess is the WindowProgram of a real system.
type WindowProcess struct{ Program, TrayAddress string }

// Run shares this process's output, where the toolkit says why it cannot start.
func (w WindowProcess) Run(ctx context.Context) error {
	window := exec.CommandContext(ctx, w.Program, "--"+cli.WindowFlag, w.TrayAddress)
	// GTK names the window's class after this, and the desktop finds the menu entry and its icon by that class.
	window.Args[0] = "dsh-keeper"
	// A program that Explorer started has no output to share.
	if _, err := os.Stderr.Stat(); err == nil {
		window.Stderr = os.Stderr
	}
	return window.Run()
}

// IsRunning looks at the lock that every window holds.
func (WindowProcess) IsRunning() bool { return instance.HasWindow() }
