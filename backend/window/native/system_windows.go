//go:build production || dev

package native

import (
	"image"
	"os"
	"path/filepath"
	"unsafe"

	"github.com/wailsapp/wails/v2/pkg/options"
	"github.com/wailsapp/wails/v2/pkg/options/windows"
	"github.com/wailsapp/wails/v2/pkg/runtime"
	system "golang.org/x/sys/windows"

	"dsh-keeper/backend/internal/system/logbook"
	"dsh-keeper/backend/internal/system/winmsg"
	"dsh-keeper/backend/window"
)

const windowClass = "wailsWindow"

func (a *app) prepare(settings *options.App) {
	themes := map[string]windows.Theme{"dark": windows.Dark, "light": windows.Light}
	settings.Windows = &windows.Options{Theme: themes[a.shell.Preferences().Theme], WindowClassName: windowClass}
	// WebView2's cache would otherwise go in the roaming profile.
	if cache, err := os.UserCacheDir(); err == nil {
		settings.Windows.WebviewUserDataPath = filepath.Join(cache, "dsh-keeper", "webview")
	}
}

// room is the main screen without the taskbar, before its scale. Wails scales a size and centres it, whether it fits or not.
func room() window.Size {
	const getWorkArea, unscaled = 0x30, 96
	var area system.Rect
	dpi := int(winmsg.Call("GetDpiForSystem"))
	if winmsg.Call("SystemParametersInfoW", getWorkArea, 0, uintptr(unsafe.Pointer(&area)), 0) == 0 || dpi == 0 {
		return window.Size{}
	}
	return window.Size{Width: int(area.Right-area.Left) * unscaled / dpi, Height: int(area.Bottom-area.Top) * unscaled / dpi}
}

// place puts the window where it was, or on the nearest monitor. Wails reads a position on the whole desktop, but sets one
// on the window's monitor.
func place(size window.Size) {
	const nearest, keepSize, quietly = 2, 0x1, 0x4 | 0x10
	own := winmsg.OwnWindow(windowClass)
	if size.Corner == nil || own == 0 || winmsg.Call("IsZoomed", own) != 0 {
		return
	}
	// On a monitor with another scale this changes the window's size, so it is measured afterwards.
	winmsg.Call("SetWindowPos", own, 0, uintptr(size.Corner.X), uintptr(size.Corner.Y), 0, 0, keepSize|quietly)
	var frame system.Rect
	var monitor struct {
		size        uint32
		whole, work system.Rect
		flags       uint32
	}
	monitor.size = uint32(unsafe.Sizeof(monitor))
	if winmsg.Call("GetWindowRect", own, uintptr(unsafe.Pointer(&frame))) == 0 ||
		winmsg.Call("GetMonitorInfoW", winmsg.Call("MonitorFromWindow", own, nearest), uintptr(unsafe.Pointer(&monitor))) == 0 {
		return
	}
	wanted := image.Rect(0, 0, int(frame.Right-frame.Left), int(frame.Bottom-frame.Top)).Add(image.Point(*size.Corner))
	to := window.Within(wanted, image.Rect(int(monitor.work.Left), int(monitor.work.Top), int(monitor.work.Right), int(monitor.work.Bottom)))
	winmsg.Call("SetWindowPos", own, 0, uintptr(to.Min.X), uintptr(to.Min.Y), uintptr(to.Dx()), uintptr(to.Dy()), quietly)
}

// started listens for a logoff, which Wails ignores, and which may reach this process before the tray.
func (a *app) started() {
	err := winmsg.Intercept(windowClass, func(message uint32, wParam, _ uintptr) bool {
		if message == winmsg.EndSession && wParam != 0 {
			a.finished.Store(true)
			a.shell.EndSession()
			a.Exit()
		}
		return false
	})
	if err != nil {
		logbook.Log().Warn("cannot hear a logoff", "error", err)
	}
}

// raise does not call WindowUnminimise: showing does that here, and leaves a maximised window as it is.
func (a *app) raise() { runtime.WindowShow(a.ctx) }

// claimForeground sends a mouse event that does nothing. Windows lets the process with the last input come to the front,
// and Keeper was started by DSH's host, which is not in front itself.
func claimForeground() { winmsg.Call("mouse_event", 0, 0, 0, 0, 0) }
