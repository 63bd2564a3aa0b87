//go:build unix

package console

import "os"

// Exit ends the process.
func Exit(status int) { os.Exit(status) }
