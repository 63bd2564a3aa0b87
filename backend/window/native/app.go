//go:build production || dev

package native

import (
	"context"
	"sync"
	"sync/atomic"

	"github.com/wailsapp/wails/v2"
	"github.com/wailsapp/wails/v2/pkg/options"
	"github.com/wailsapp/wails/v2/pkg/runtime"

	"dsh-keeper/backend/internal/system/logbook"
	"dsh-keeper/backend/tray"
	"dsh-keeper/backend/window"
)

// app is the window.Screen of a real desktop.
type app struct {
	shell    *window.Shell
	services []any
	// beforeExit is set where the tray must finish before the process ends.
	beforeExit func()

	// ctx is Wails's. It is set before running is closed.
	ctx     context.Context
	running chan struct{}

	shown atomic.Bool
	// closedAs is how the window was when it was closed, until it is shown again.
	closedAs atomic.Pointer[window.Size]
	exitOnce sync.Once
	// finished says that the page gets no more events, and the window may go.
	finished atomic.Bool
	// answering says that macOS ends the process itself, once it has its answer.
	answering atomic.Bool
}

func (a *app) run(hidden bool, onRunning func(context.Context)) error {
	size, least := a.shell.Sizes(room())
	settings := &options.App{
		Title: tray.AppName,
		Width: size.Width, Height: size.Height, MinWidth: least.Width, MinHeight: least.Height,
		BackgroundColour: background(a.shell.Preferences().Theme),
		StartHidden:      hidden,
		AssetServer:      page(a.shell),
		Bind:             a.services,
		ErrorFormatter:   window.FormatError,
		OnBeforeClose:    a.keepOpen,
		OnStartup: func(ctx context.Context) {
			a.ctx = ctx
			onRunning(ctx)
			a.started()
			place(size)
			close(a.running)
			a.shell.Start(a)
			logbook.Log().Info("ready")
		},
	}
	if size.Maximised && !hidden {
		settings.WindowStartState = options.Maximised
	}
	a.shown.Store(!hidden)
	a.prepare(settings)
	defer a.shell.Close()
	defer a.finished.Store(true)
	return wails.Run(settings)
}

// keepOpen answers a request to close the window. On Windows it runs on the window's thread, and must not wait.
func (a *app) keepOpen(ctx context.Context) bool {
	switch {
	case a.finished.Load():
		return false
	case closeMeansQuit:
		a.Exit()
	default:
		size := a.size()
		a.closedAs.Store(size)
		a.shell.Closed(size)
		a.shown.Store(false)
		runtime.WindowHide(ctx)
	}
	return true
}

// size is nil while the window is not on the screen.
func (a *app) size() *window.Size {
	if !a.shown.Load() || runtime.WindowIsMinimised(a.ctx) {
		return nil
	}
	size := window.Size{Corner: &window.Point{}}
	size.Corner.X, size.Corner.Y = runtime.WindowGetPosition(a.ctx)
	size.Width, size.Height = runtime.WindowGetSize(a.ctx)
	size.Maximised = runtime.WindowIsMaximised(a.ctx) || runtime.WindowIsFullscreen(a.ctx)
	return &size
}

// Exit leaves the window up until a running change has ended, so that its progress stays in view.
func (a *app) Exit() {
	go a.exitOnce.Do(func() {
		<-a.running
		if size := a.size(); size != nil {
			a.shell.RememberSize(*size)
		}
		a.shell.Close()
		if a.beforeExit != nil {
			a.beforeExit()
		}
		a.finished.Store(true)
		if !a.answering.Load() {
			runtime.Quit(a.ctx)
		}
	})
}

// background is what shows until the page has drawn itself.
func background(theme string) *options.RGBA {
	if theme == "dark" {
		return options.NewRGB(30, 32, 36)
	}
	return options.NewRGB(255, 255, 255)
}
