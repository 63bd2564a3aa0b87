// Package sessionbus holds the one connection to the desktop's D-Bus.
package sessionbus

import (
	"sync"

	"github.com/godbus/dbus/v5"
)

// Shared connects on first use. Unlike dbus.SessionBus it starts no bus where the desktop has none.
var Shared = sync.OnceValues(func() (*dbus.Conn, error) {
	bus, err := dbus.SessionBusPrivateNoAutoStartup()
	if err != nil {
		return nil, err
	}
	if err = bus.Auth(nil); err == nil {
		err = bus.Hello()
	}
	if err != nil {
		_ = bus.Close()
		return nil, err
	}
	return bus, nil
})
