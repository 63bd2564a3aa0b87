package console

import (
	"os"

	"golang.org/x/sys/windows"
)

var attachConsole = windows.NewLazySystemDLL("kernel32.dll").NewProc("AttachConsole")

const parentProcess = uintptr(^uint32(0))

// Attach joins the parent's console, if it has one. A stream that was redirected to a file or pipe stays there.
func Attach() {
	// Attaching may replace the handles, so look first.
	hadIn, hadOut, hadErr := isOpen(os.Stdin), isOpen(os.Stdout), isOpen(os.Stderr)
	if attached, _, _ := attachConsole.Call(parentProcess); attached == 0 {
		return
	}
	if !hadIn {
		reopen(&os.Stdin, "CONIN$")
	}
	if !hadOut {
		reopen(&os.Stdout, "CONOUT$")
	}
	if !hadErr {
		reopen(&os.Stderr, "CONOUT$")
	}
}

func isOpen(stream *os.File) bool {
	kind, err := windows.GetFileType(windows.Handle(stream.Fd()))
	return err == nil && kind != windows.FILE_TYPE_UNKNOWN
}

func reopen(stream **os.File, device string) {
	if file, err := os.OpenFile(device, os.O_RDWR, 0); err == nil {
		*stream = file
	}
}

// Exit does not let libraries tidy up, because COM may then release the notifications' class, and Go crashes if it is
// called back while it exits.
func Exit(status int) { _ = windows.TerminateProcess(windows.CurrentProcess(), uint32(status)) }
