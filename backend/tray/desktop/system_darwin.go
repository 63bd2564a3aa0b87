//go:build production || dev

package desktop

import (
	"fyne.io/systray"

	"dsh-keeper/backend/tray"
)

// Start shows the icon. Call it on the main thread before Wails takes that, and set the Notifier once Wails runs.
func Start(t *tray.Tray) *Desktop {
	d := &Desktop{icon: newTrayIcon(t.Follow, t.Quit)}
	// The menu stays on the right button.
	systray.SetOnTapped(func() { go t.Follow(tray.Target{}) })
	start, _ := systray.RunWithExternalLoop(d.icon.build, nil)
	start()
	return d
}

// HasIcon is true, since the Dock has one too.
func (*Desktop) HasIcon() bool { return true }

// Stop has nothing to do: the icon goes with the process.
func (*Desktop) Stop() {}

// PassForeground has nothing to do.
func PassForeground() {}

func menuText(label string) string { return label }
