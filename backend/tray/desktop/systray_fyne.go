//go:build linux || (darwin && (production || dev))

package desktop

import "fyne.io/systray"

// getlantern/systray would load GTK on Linux. On macOS it cannot link with Wails: both define the class AppDelegate.

type menuItem = systray.MenuItem

var (
	addMenuItem  = systray.AddMenuItem
	addSeparator = systray.AddSeparator
	setIcon      = systray.SetIcon
	setTooltip   = systray.SetTooltip
)
