//go:build production || dev

package native

import (
	"context"
	"os"
	"time"

	"github.com/getlantern/systray"
	"github.com/wailsapp/wails/v2/pkg/options"
	"github.com/wailsapp/wails/v2/pkg/options/linux"
	"github.com/wailsapp/wails/v2/pkg/runtime"

	"dsh-keeper/backend/internal/system/sessionbus"
	"dsh-keeper/backend/internal/wording"
)

// busTimeout keeps a hung service on the desktop from hanging Keeper.
const busTimeout = 5 * time.Second

func (a *app) prepare(settings *options.App) error {
	if os.Getenv("DISPLAY") == "" && os.Getenv("WAYLAND_DISPLAY") == "" {
		return wording.New("window-no-display")
	}
	// With acceleration, WebKitGTK draws a blank window on some graphics drivers.
	settings.Linux = &linux.Options{Icon: appIcon, ProgramName: "dsh-keeper", WebviewGpuPolicy: linux.WebviewGpuPolicyNever}
	// The tray shares Wails's GTK loop. A loop of its own crashes.
	systray.Register(a.icon.build, nil)
	return nil
}

func (a *app) started() {}

// closesToTray asks each time, because a panel may start after Keeper, or go away.
func (a *app) closesToTray() bool {
	bus, err := sessionbus.Shared()
	if err != nil {
		return false
	}
	ctx, cancel := context.WithTimeout(context.Background(), busTimeout)
	defer cancel()
	const watcher = "org.kde.StatusNotifierWatcher"
	var shown bool
	err = bus.Object(watcher, "/StatusNotifierWatcher").
		CallWithContext(ctx, "org.freedesktop.DBus.Properties.Get", 0, watcher, "IsStatusNotifierHostRegistered").
		Store(&shown)
	return err == nil && shown && a.icon.isBuilt()
}

func (a *app) Raise() {
	runtime.WindowShow(a.ctx)
	runtime.WindowUnminimise(a.ctx)
}

// endLoop goes through the tray, which ends the shared loop too, and first removes its temporary icon file.
func (a *app) endLoop() { systray.Quit() }
