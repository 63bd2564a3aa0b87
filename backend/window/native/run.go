//go:build production || dev

package native

import (
	"context"
	"os"
	"os/signal"
	"path/filepath"
	"sync"
	"sync/atomic"
	"syscall"

	"github.com/wailsapp/wails/v2"
	"github.com/wailsapp/wails/v2/pkg/options"
	"github.com/wailsapp/wails/v2/pkg/runtime"

	"dsh-keeper/backend/cli"
	"dsh-keeper/backend/internal/system/logbook"
	"dsh-keeper/backend/tray"
	"dsh-keeper/backend/window"
)

// appID is also the bundle identifier in build/darwin/Info.plist.
const appID = "app.dsh-keeper"

// app is the window.Screen of a real desktop.
type app struct {
	shell    *window.Shell
	icon     *trayIcon
	notifier *notifier

	// ctx is Wails's. It is set before running is closed.
	ctx     context.Context
	running chan struct{}

	quitOnce sync.Once
	// finished says that the shell is closed, and the window may go.
	finished atomic.Bool
}

// Run shows the window and the tray icon until the user quits. Call it on the main goroutine.
func Run(shell *window.Shell, services []any) error {
	a := &app{shell: shell, running: make(chan struct{})}
	a.icon = newTrayIcon(a.shell.Follow, a.quit)
	settings := &options.App{
		Title: tray.AppName,
		Width: 1180, Height: 740, MinWidth: 860, MinHeight: 540,
		BackgroundColour: background(a.shell.Preferences().Theme),
		StartHidden:      a.shell.StartsHidden(),
		AssetServer:      page(),
		Bind:             services,
		ErrorFormatter:   window.FormatError,
		OnStartup:        a.start,
		OnBeforeClose:    a.keepOpen,
	}
	if singleInstance && handOver(settings, a.relaunch) {
		return nil
	}
	logbook.NoteStart()
	defer logbook.Log().Info("quit")
	if err := a.prepare(settings); err != nil {
		return err
	}
	go a.quitOnSignal()
	defer a.shell.Close()
	defer a.finished.Store(true)
	return wails.Run(settings)
}

func (a *app) start(ctx context.Context) {
	a.ctx = ctx
	a.notifier = newNotifier(ctx, a.shell.Follow)
	a.started()
	close(a.running)
	a.shell.Start(a)
	window.RepairLogin()
}

func (a *app) relaunch(second options.SecondInstanceData) {
	launch := cli.ParseLaunch(second.Args)
	if launch.Home != "" && !filepath.IsAbs(launch.Home) {
		launch.Home = filepath.Join(second.WorkingDirectory, launch.Home)
	}
	a.shell.Relaunch(launch)
}

// keepOpen answers a request to close the window. On Windows it runs on the window's thread, and must not wait.
func (a *app) keepOpen(ctx context.Context) bool {
	switch {
	case a.finished.Load():
		return false
	case a.closesToTray():
		runtime.WindowHide(ctx)
	default:
		go a.quit()
	}
	return true
}

// quit leaves the window up until a running change has ended, so that its progress stays in view.
func (a *app) quit() {
	a.quitOnce.Do(func() {
		<-a.running
		a.shell.Close()
		a.finished.Store(true)
		a.endLoop()
	})
}

// quitOnSignal is needed because Wails takes a signal for a closed window, which would leave the tray running.
func (a *app) quitOnSignal() {
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM)
	// Under nohup SIGHUP is ignored, and listening for it would override that.
	if !signal.Ignored(syscall.SIGHUP) {
		signal.Notify(signals, syscall.SIGHUP)
	}
	<-signals
	a.quit()
}

// background is what shows until the page has drawn itself.
func background(theme string) *options.RGBA {
	if theme == "dark" {
		return options.NewRGB(30, 32, 36)
	}
	return options.NewRGB(255, 255, 255)
}
