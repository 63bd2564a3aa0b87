package winmsg

import (
	"errors"
	"unsafe"

	"golang.org/x/sys/windows"
)

// The messages that Keeper handles or sends.
const (
	Close = 0x10
	// EndSession says that the user logs off, or with a wParam of 0 that this was cancelled. The process may be ended as
	// soon as the message is answered.
	EndSession = 0x16
)

const (
	// windowProcedure is GWLP_WNDPROC, which is -4.
	windowProcedure = ^uintptr(3)
	anyProcess      = ^uint32(0)
)

var user32 = windows.NewLazySystemDLL("user32.dll")

// Call calls a function of user32.dll.
//
//go:uintptrescapes
func Call(function string, args ...uintptr) uintptr {
	result, _, _ := user32.NewProc(function).Call(args...)
	return result
}

// OwnWindow gives this process's window of a class, or 0. Other programs use the same libraries.
func OwnWindow(class string) (window uintptr) {
	name := windows.StringToUTF16Ptr(class)
	for {
		if window = Call("FindWindowExW", 0, window, uintptr(unsafe.Pointer(name)), 0); window == 0 {
			return 0
		}
		var process uint32
		if _, err := windows.GetWindowThreadProcessId(windows.HWND(window), &process); err == nil && process == windows.GetCurrentProcessId() {
			return window
		}
	}
}

// Intercept gives handle each message of this process's window of a class. The library gets those that it does not take.
func Intercept(class string, handle func(message uint32, wParam, lParam uintptr) (taken bool)) error {
	window := OwnWindow(class)
	original := Call("GetWindowLongPtrW", window, windowProcedure)
	procedure := windows.NewCallback(func(window, message, wParam, lParam uintptr) uintptr {
		if handle(uint32(message), wParam, lParam) {
			return 0
		}
		return Call("CallWindowProcW", original, window, message, wParam, lParam)
	})
	if original == 0 || Call("SetWindowLongPtrW", window, windowProcedure, procedure) == 0 {
		return errors.New("no window of the class " + class)
	}
	return nil
}

// PassForeground lets the window's process come to the front. Windows allows that only to the one that the user just used.
var PassForeground = func() { Call("AllowSetForegroundWindow", uintptr(anyProcess)) }
