package console

import "golang.org/x/sys/windows"

// Exit does not let libraries tidy up, because COM may then release the notifications' class, and Go crashes if it is
// called back while it exits.
func Exit(status int) { _ = windows.TerminateProcess(windows.CurrentProcess(), uint32(status)) }
