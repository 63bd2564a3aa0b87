//go:build !production && !dev && !bindings

package native

import (
	"dsh-keeper/backend/cli"
	"dsh-keeper/backend/internal/system/programs"
	"dsh-keeper/backend/tray/desktop"
	"dsh-keeper/backend/window"
)

// Run is the tray in a build that has no window. It needs the window's program.
func Run(launch cli.Launch, _ *window.Shell, _ []any) error {
	return desktop.Run(launch, programs.Window)
}
