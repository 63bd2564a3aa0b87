// Package native puts the shell on the screen: Wails's window, the tray icon and the system's notifications.
// Build tags choose what Run does.
package native

import "dsh-keeper/backend/window"

// Options are the parts that main assembles.
type Options struct {
	Shell *window.Shell
	// Bind has the services whose methods the page calls.
	Bind []any
	// ParseLaunch reads the arguments that a second launch hands over.
	ParseLaunch func(args []string) window.Launch
}
