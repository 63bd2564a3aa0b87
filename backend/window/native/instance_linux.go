//go:build production || dev

package native

import (
	"context"
	"os"
	"strings"

	"github.com/godbus/dbus/v5"
	"github.com/wailsapp/wails/v2/pkg/options"

	"dsh-keeper/backend/internal/system/sessionbus"
)

// handOver passes this launch to a Keeper that already runs, and says whether it did.
// Wails's own lock would start the app before it looks, and end a second launch with the status of a failure.
func handOver(_ *options.App, onSecond func(options.SecondInstanceData)) bool {
	bus, err := sessionbus.Shared()
	if err != nil {
		return false
	}
	const path = "/Instance"
	name := strings.ReplaceAll(appID, "-", "_")
	methods := map[string]any{"Launch": func(args []string, folder string) *dbus.Error {
		go onSecond(options.SecondInstanceData{Args: args, WorkingDirectory: folder})
		return nil
	}}
	if bus.ExportMethodTable(methods, path, name) != nil {
		return false
	}
	// If the first instance does not answer it is quitting, so queue for the bus name.
	if reply, err := bus.RequestName(name, 0); err != nil || reply == dbus.RequestNameReplyPrimaryOwner {
		return false
	}
	folder, _ := os.Getwd()
	ctx, cancel := context.WithTimeout(context.Background(), busTimeout)
	defer cancel()
	return bus.Object(name, path).CallWithContext(ctx, name+".Launch", 0, os.Args[1:], folder).Err == nil
}
