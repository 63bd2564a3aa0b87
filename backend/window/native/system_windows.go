//go:build production || dev

package native

import (
	"log/slog"
	"os"
	"path/filepath"
	goruntime "runtime"
	"time"

	"github.com/getlantern/systray"
	"github.com/wailsapp/wails/v2/pkg/options"
	"github.com/wailsapp/wails/v2/pkg/options/windows"
	"github.com/wailsapp/wails/v2/pkg/runtime"
)

const (
	trayStartTimeout = 2 * time.Minute
	iconTimeout      = 30 * time.Second
	trayExitTimeout  = 3 * time.Second
)

var trayExited = make(chan struct{})

func (a *app) prepare(settings *options.App) error {
	themes := map[string]windows.Theme{"dark": windows.Dark, "light": windows.Light}
	settings.Windows = &windows.Options{Theme: themes[a.shell.Preferences().Theme]}
	// WebView2's cache would otherwise go in the roaming profile.
	if cache, err := os.UserCacheDir(); err == nil {
		settings.Windows.WebviewUserDataPath = filepath.Join(cache, "dsh-keeper", "webview")
	}
	return nil
}

// started adds the icon only now, when this is known not to be a second launch.
func (a *app) started() {
	go func() {
		defer close(trayExited)
		// The tray's hidden window gets its messages on the thread that made it.
		goruntime.LockOSThread()
		awaitTray(trayStartTimeout)
		// With neither icon nor window, the user could not open or quit Keeper.
		withoutIcon := time.AfterFunc(iconTimeout, a.Raise)
		systray.Run(func() {
			withoutIcon.Stop()
			a.icon.build()
			if err := onLeftClick(func() { a.icon.onOpen("") }); err != nil {
				slog.Warn("a left click on the tray icon opens the menu", "error", err)
			}
		}, nil)
	}()
}

func (a *app) closesToTray() bool { return a.icon.isBuilt() }

// Raise does not call WindowUnminimise: showing does that here, and leaves a maximised window as it is.
func (a *app) Raise() { runtime.WindowShow(a.ctx) }

func (a *app) endLoop() {
	removeIcon()
	runtime.Quit(a.ctx)
}

// removeIcon waits for the icon to go, or Windows would keep showing it until the mouse passes over.
func removeIcon() {
	systray.Quit()
	select {
	case <-trayExited:
	case <-time.After(trayExitTimeout):
	}
}
