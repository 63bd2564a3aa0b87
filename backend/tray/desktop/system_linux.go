package desktop

import (
	"context"
	"os"
	"time"

	"fyne.io/systray"
	"github.com/godbus/dbus/v5"

	"dsh-keeper/backend/internal/system/sessionbus"
	"dsh-keeper/backend/tray"
)

// busTimeout keeps a hung service on the desktop from hanging Keeper.
const busTimeout = 5 * time.Second

// Start shows the icon, if the desktop has a session bus, and listens for clicks on it and on notifications.
func Start(t *tray.Tray) *Desktop {
	d := &Desktop{Notifier: newNotifier(t.Follow), icon: newTrayIcon(t.Follow, t.Quit)}
	bus, err := sessionbus.Shared()
	if err != nil {
		return d
	}
	// The tray has no connection to the display, so this is how it learns that the login has ended.
	context.AfterFunc(bus.Context(), t.Quit)
	systray.SetTitle(tray.AppName)
	systray.SetOnTapped(func() { go t.Follow(tray.Target{}) })
	d.icon.build()
	start, _ := systray.RunWithExternalLoop(nil, nil)
	start()
	return d
}

// HasIcon asks each time, because a panel may start after Keeper, or go away.
func (d *Desktop) HasIcon() bool {
	const watcher = "org.kde.StatusNotifierWatcher"
	var shown bool
	err := callOnBus(watcher, "/StatusNotifierWatcher", "org.freedesktop.DBus.Properties.Get", watcher, "IsStatusNotifierHostRegistered").Store(&shown)
	return err == nil && shown && d.icon.isBuilt()
}

// Stop has nothing to do: the icon goes with the process's connection.
func (*Desktop) Stop() {}

// PassForeground has nothing to do.
func PassForeground() {}

func menuText(label string) string { return tray.ForLinuxMenu(label) }

func callOnBus(name string, path dbus.ObjectPath, method string, args ...any) *dbus.Call {
	bus, err := sessionbus.Shared()
	if err != nil {
		return &dbus.Call{Err: err}
	}
	ctx, cancel := context.WithTimeout(context.Background(), busTimeout)
	defer cancel()
	return bus.Object(name, path).CallWithContext(ctx, method, 0, args...)
}

// handOverToFirstRelease keeps to one icon after a package has replaced the files of a version 1.0.0 that still runs.
func handOverToFirstRelease() bool {
	folder, _ := os.Getwd()
	return callOnBus("app.dsh_keeper", "/Instance", "app.dsh_keeper.Launch", os.Args[1:], folder).Err == nil
}
