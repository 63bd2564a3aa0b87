//go:build (production || dev) && !darwin

package native

import "github.com/getlantern/systray"

type menuItem = systray.MenuItem

var (
	addMenuItem  = systray.AddMenuItem
	addSeparator = systray.AddSeparator
	setIcon      = systray.SetIcon
	setTooltip   = systray.SetTooltip
)
