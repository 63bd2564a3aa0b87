//go:build !production && !dev && !bindings

package native

import (
	"dsh-keeper/backend/internal/wording"
	"dsh-keeper/backend/window"
)

// Run fails in a build of the command line alone.
func Run(*window.Shell, []any) error { return wording.New("window-not-built") }
