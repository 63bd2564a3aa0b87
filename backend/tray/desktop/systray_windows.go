package desktop

import "github.com/getlantern/systray"

type menuItem = systray.MenuItem

var (
	addMenuItem  = systray.AddMenuItem
	addSeparator = systray.AddSeparator
	setIcon      = systray.SetIcon
	setTooltip   = systray.SetTooltip
)
