//go:build unix

package console

import "os"

// Attach has nothing to do: the streams are inherited.
func Attach() {}

// Exit ends the process.
func Exit(status int) { os.Exit(status) }
