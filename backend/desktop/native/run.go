//go:build production || dev

// Package native puts the shell on the screen: Wails's window, the tray icon and the system's notifications.
package native

import (
	"context"
	"io/fs"
	"os"
	"os/signal"
	"path/filepath"
	"sync"
	"sync/atomic"
	"syscall"

	"github.com/wailsapp/wails/v2"
	"github.com/wailsapp/wails/v2/pkg/options"
	"github.com/wailsapp/wails/v2/pkg/options/assetserver"
	"github.com/wailsapp/wails/v2/pkg/runtime"

	"dsh-keeper/backend/desktop"
	"dsh-keeper/backend/desktop/tray"
	"dsh-keeper/backend/keeper"
)

// appID is also the bundle identifier in build/darwin/Info.plist.
const appID = "app.dsh-keeper"

// Options are the parts that main assembles.
type Options struct {
	Shell *desktop.Shell
	// Bind holds the methods that the page calls.
	Bind any
	Page fs.FS
	// SingleInstance makes a second launch hand its arguments to the first, which reads them with ParseLaunch.
	SingleInstance bool
	ParseLaunch    func(args []string) desktop.Launch
}

// app is the desktop.Screen of a real desktop.
type app struct {
	Options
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
func Run(given Options) error {
	a := &app{Options: given, running: make(chan struct{})}
	a.icon = newTrayIcon(a.Shell.Follow, a.quit)
	window := &options.App{
		Title: tray.AppName,
		Width: 1180, Height: 740, MinWidth: 860, MinHeight: 540,
		BackgroundColour: background(a.Shell.Preferences().Theme),
		StartHidden:      a.Shell.StartsHidden(),
		AssetServer:      &assetserver.Options{Assets: a.Page},
		Bind:             []any{a.Bind},
		ErrorFormatter:   desktop.FormatError,
		OnStartup:        a.start,
		OnBeforeClose:    a.keepOpen,
	}
	if a.SingleInstance && handOver(window, a.relaunch) {
		return nil
	}
	keeper.LogStart()
	defer keeper.Log().Info("quit")
	if err := a.prepare(window); err != nil {
		return err
	}
	go a.quitOnSignal()
	defer a.Shell.Close()
	defer a.finished.Store(true)
	return wails.Run(window)
}

func (a *app) start(ctx context.Context) {
	a.ctx = ctx
	a.notifier = newNotifier(ctx, a.Shell.Follow)
	a.started()
	close(a.running)
	a.Shell.Start(a)
	desktop.RepairLogin()
}

func (a *app) relaunch(second options.SecondInstanceData) {
	launch := a.ParseLaunch(second.Args)
	if launch.Home != "" && !filepath.IsAbs(launch.Home) {
		launch.Home = filepath.Join(second.WorkingDirectory, launch.Home)
	}
	a.Shell.Relaunch(launch)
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
		a.Shell.Close()
		a.finished.Store(true)
		a.endLoop()
	})
}

// quitOnSignal is needed because Wails takes a signal for a closed window, which would leave the tray running.
func (a *app) quitOnSignal() {
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM)
	// Listening would undo nohup.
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
