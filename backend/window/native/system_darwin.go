//go:build production || dev

package native

import (
	"fyne.io/systray"
	"github.com/wailsapp/wails/v2/pkg/options"
	"github.com/wailsapp/wails/v2/pkg/options/mac"
	"github.com/wailsapp/wails/v2/pkg/runtime"

	"dsh-keeper/backend/tray"
)

func (a *app) prepare(settings *options.App) error {
	settings.HideWindowOnClose = true
	settings.Mac = &mac.Options{About: &mac.AboutInfo{Title: tray.AppName, Icon: appIcon}}
	// Starting needs the main thread, which Wails is about to take.
	start, _ := systray.RunWithExternalLoop(a.icon.build, nil)
	start()
	return nil
}

func (a *app) started() {}

// closesToTray is false because Wails hides a closed window itself here, and asks only about Command-Q.
func (a *app) closesToTray() bool { return false }

func (a *app) Raise() {
	runtime.Show(a.ctx)
	runtime.WindowUnminimise(a.ctx)
	runtime.WindowShow(a.ctx)
}

func (a *app) endLoop() { runtime.Quit(a.ctx) }
