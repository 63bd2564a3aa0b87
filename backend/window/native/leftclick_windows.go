//go:build production || dev

package native

import (
	"errors"
	"unsafe"

	"golang.org/x/sys/windows"
)

// The class and the message are internals of getlantern/systray v1.2.2.
const (
	trayWindowClass = "SystrayClass"
	trayMessage     = 0x401
	leftButtonUp    = 0x202
	// windowProcedure is GWLP_WNDPROC, which is -4.
	windowProcedure = ^uintptr(3)
)

var (
	user32           = windows.NewLazySystemDLL("user32.dll")
	findWindowEx     = user32.NewProc("FindWindowExW")
	getWindowLongPtr = user32.NewProc("GetWindowLongPtrW")
	setWindowLongPtr = user32.NewProc("SetWindowLongPtrW")
	callWindowProc   = user32.NewProc("CallWindowProcW")
)

// onLeftClick takes left clicks away from the tray library, which has no callback for them and opens its menu.
func onLeftClick(clicked func()) error {
	window := ownTrayWindow()
	if window == 0 {
		return errors.New("the tray's window was not found")
	}
	if err := setWindowLongPtr.Find(); err != nil {
		return err
	}
	original, _, err := getWindowLongPtr.Call(window, windowProcedure)
	if original == 0 {
		return err
	}
	procedure := windows.NewCallback(func(window, message, wParam, lParam uintptr) uintptr {
		if uint32(message) == trayMessage && lParam == leftButtonUp {
			go clicked()
			return 0
		}
		result, _, _ := callWindowProc.Call(original, window, message, wParam, lParam)
		return result
	})
	if previous, _, err := setWindowLongPtr.Call(window, windowProcedure, procedure); previous == 0 {
		return err
	}
	return nil
}

// ownTrayWindow passes over the windows of other programs that use the same library.
func ownTrayWindow() (window uintptr) {
	class := windows.StringToUTF16Ptr(trayWindowClass)
	for {
		window, _, _ = findWindowEx.Call(0, window, uintptr(unsafe.Pointer(class)), 0)
		if window == 0 {
			return 0
		}
		var process uint32
		_, err := windows.GetWindowThreadProcessId(windows.HWND(window), &process)
		if err == nil && process == windows.GetCurrentProcessId() {
			return window
		}
	}
}
