//go:build (production || dev) && !darwin

package native

import (
	"context"

	"dsh-keeper/backend/tray"
	"dsh-keeper/backend/tray/desktop"
)

const closeMeansQuit = false

// joinTray has nothing to do, since the tray needs nothing of Wails here.
func (a *app) joinTray(*tray.Tray, *desktop.Desktop) (onRunning func(context.Context)) {
	return func(context.Context) {}
}
