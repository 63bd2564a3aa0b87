//go:build production || dev

package native

import (
	"time"
	"unsafe"

	"golang.org/x/sys/windows"
)

const (
	addIcon, deleteIcon = 0, 2
	// libraryIconID is the tray library's, so that Windows's settings list one icon for Keeper.
	libraryIconID = 100
	hasState      = 0x8
	stateHidden   = 0x1
)

var (
	notifyIcon     = windows.NewLazySystemDLL("shell32.dll").NewProc("Shell_NotifyIconW")
	createWindowEx = user32.NewProc("CreateWindowExW")
	destroyWindow  = user32.NewProc("DestroyWindow")
)

// iconData is NOTIFYICONDATAW.
type iconData struct {
	size             uint32
	window           uintptr
	id, flags        uint32
	_                uint32
	_                uintptr
	_                [128]uint16
	state, stateMask uint32
	_                [256 + 2 + 64 + 2]uint16
	_                windows.GUID
	_                uintptr
}

// awaitTray gives Explorer time at login: the tray library asks for its icon once, and after a refusal never again.
func awaitTray(waitLimit time.Duration) {
	for deadline := time.Now().Add(waitLimit); !trayTakesIcons() && time.Now().Before(deadline); {
		time.Sleep(time.Second)
	}
}

// trayTakesIcons adds a hidden icon and removes it. Call it on a locked thread.
func trayTakesIcons() bool {
	window, _, _ := createWindowEx.Call(0, uintptr(unsafe.Pointer(windows.StringToUTF16Ptr("STATIC"))), 0, 0, 0, 0, 0, 0, 0, 0, 0, 0)
	defer func() { _, _, _ = destroyWindow.Call(window) }()
	probe := iconData{window: window, id: libraryIconID, flags: hasState, state: stateHidden, stateMask: stateHidden}
	probe.size = uint32(unsafe.Sizeof(probe))
	added, _, _ := notifyIcon.Call(addIcon, uintptr(unsafe.Pointer(&probe)))
	// A request that timed out may still have been carried out.
	_, _, _ = notifyIcon.Call(deleteIcon, uintptr(unsafe.Pointer(&probe)))
	return added != 0
}
