//go:build !darwin || production || dev

package desktop

import (
	"dsh-keeper/backend/internal/system/chime"
	"dsh-keeper/backend/internal/system/reveal"
	"dsh-keeper/backend/tray"
)

// Notifier shows the system's notifications.
type Notifier interface {
	Notify(tray.Notification) error
	Withdraw(key string)
}

// Desktop is the tray.Desktop of a real system.
type Desktop struct {
	Notifier
	icon *trayIcon
}

// ShowMenu also sets the icon.
func (d *Desktop) ShowMenu(menu tray.Menu) { d.icon.show(menu) }

// Play does not wait for the sound to end.
func (*Desktop) Play(kind chime.Kind) error { return chime.Play(kind) }

// OpenURL opens DSH's own address.
func (*Desktop) OpenURL(url string) error {
	PassForeground()
	return reveal.OpenURL(url)
}
