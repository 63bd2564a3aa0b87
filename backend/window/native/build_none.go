//go:build !production && !dev && !bindings

package native

import "dsh-keeper/backend/internal/wording"

// Run fails in a build of the command line alone.
func Run(Options) error { return wording.New("window-not-built") }
