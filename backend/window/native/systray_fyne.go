//go:build (production || dev) && darwin

package native

import "fyne.io/systray"

// getlantern/systray cannot link with Wails on macOS: both define the Objective-C class AppDelegate.

type menuItem = systray.MenuItem

var (
	addMenuItem  = systray.AddMenuItem
	addSeparator = systray.AddSeparator
	setIcon      = systray.SetIcon
	setTooltip   = systray.SetTooltip
)
