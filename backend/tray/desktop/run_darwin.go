package desktop

import (
	"dsh-keeper/backend/cli"
	"dsh-keeper/backend/internal/wording"
)

// Run fails, because on macOS the tray has no process of its own.
func Run(cli.Launch, func() (string, error)) error { return wording.New("window-not-built") }
