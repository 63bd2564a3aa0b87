//go:build production || dev

package native

import (
	"context"

	"github.com/wailsapp/wails/v2/pkg/options"
	"github.com/wailsapp/wails/v2/pkg/options/mac"
	"github.com/wailsapp/wails/v2/pkg/runtime"

	"dsh-keeper/backend/internal/system/appkit"
	"dsh-keeper/backend/internal/system/logbook"
	"dsh-keeper/backend/tray"
	"dsh-keeper/backend/tray/desktop"
	"dsh-keeper/backend/window"
)

// closeMeansQuit holds because Wails hides a closed window itself here, and asks only about Command-Q.
const closeMeansQuit = true

func (a *app) prepare(settings *options.App) {
	settings.HideWindowOnClose = true
	settings.Mac = &mac.Options{About: &mac.AboutInfo{Title: tray.AppName, Icon: desktop.AppIcon}}
}

// room is unknown: AppKit keeps a window on the screen.
func room() window.Size { return window.Size{} }

// place does nothing, since Wails does not tell which screen a position is on here.
func place(window.Size) {}

func (a *app) started() {}

// joinTray gives the tray what only Wails has here: the app's delegate, and its notifications.
func (a *app) joinTray(t *tray.Tray, icon *desktop.Desktop) (onRunning func(context.Context)) {
	delegate := appkit.Delegate{Raise: func() { t.Follow(tray.Target{}) }, Close: func() {
		a.answering.Store(true)
		t.Quit()
	}}
	if err := delegate.Install(); err != nil {
		logbook.Log().Warn("cannot hear a logout or the Dock", "error", err)
	}
	notifier := newNotifier()
	icon.Notifier = notifier
	return func(ctx context.Context) { notifier.start(ctx, t.Follow) }
}

func (a *app) raise() {
	runtime.Show(a.ctx)
	runtime.WindowUnminimise(a.ctx)
	runtime.WindowShow(a.ctx)
}

func claimForeground() {}
