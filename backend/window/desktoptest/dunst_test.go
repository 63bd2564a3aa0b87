//go:build desktoptest && linux

package desktoptest

import (
	"fmt"
	"os"
	"path/filepath"

	"github.com/godbus/dbus/v5"
	"github.com/stretchr/testify/require"
)

// dunst is the real notification server.
type dunst struct {
	*session
	control dbus.BusObject
}

func (s *session) newDunst() *dunst {
	config := filepath.Join(s.user, "dunstrc")
	// dunst offers a notification's buttons through a menu program.
	settings := "[global]\nmarkup = full\ndmenu = grep Reject\n[urgency_normal]\ntimeout = 0\n"
	require.NoError(s.t, os.WriteFile(config, []byte(settings), 0o600))
	s.start(s.command("dunst", "-config", config))
	const name = "org.freedesktop.Notifications"
	s.waitFor("dunst", func() (owned bool) {
		_ = s.bus.BusObject().Call("org.freedesktop.DBus.NameHasOwner", 0, name).Store(&owned)
		return owned
	})
	return &dunst{s, s.bus.Object(name, "/org/freedesktop/Notifications")}
}

func (d *dunst) displayed() (count uint32) {
	require.NoError(d.t, d.control.StoreProperty("org.dunstproject.cmd0.displayedLength", &count))
	return count
}

func (d *dunst) waitForNotification() {
	d.t.Helper()
	d.waitFor("a notification", func() bool { return d.displayed() > 0 })
}

func (d *dunst) waitForCount(count uint32) {
	d.t.Helper()
	d.waitFor(fmt.Sprint(count, " notifications"), func() bool { return d.displayed() == count })
}

func (d *dunst) call(method string, args ...any) *dbus.Call {
	call := d.control.Call("org.dunstproject.cmd0."+method, 0, args...)
	require.NoError(d.t, call.Err)
	return call
}

func (d *dunst) click() { d.call("NotificationAction", uint32(0)) }

func (d *dunst) pressReject() { d.call("ContextMenuCall") }

// dismissAll gives the application, title and body of every notification so far, a line each.
func (d *dunst) dismissAll() (texts []string) {
	d.call("NotificationCloseAll")
	var history []map[string]dbus.Variant
	require.NoError(d.t, d.call("NotificationListHistory").Store(&history))
	for _, entry := range history {
		texts = append(texts, entry["appname"].Value().(string)+"\n"+entry["summary"].Value().(string)+"\n"+entry["body"].Value().(string))
	}
	return texts
}
