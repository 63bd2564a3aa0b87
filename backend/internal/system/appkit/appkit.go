// Package appkit answers the two questions of macOS that Wails gets wrong: may the app end, and should it reopen.
package appkit

// Delegate is what the answers depend on.
type Delegate struct {
	// Close returns when the app's work is finished.
	Close func()
	// Raise shows the window.
	Raise func()
}

// terminateLater is NSTerminateLater. Wails answers NSTerminateCancel, which interrupts a logout, a restart or an update.
const terminateLater = 2

// shouldTerminate does not hold up the main thread, which closing may need.
func (d Delegate) shouldTerminate(reply func()) uint {
	go func() {
		d.Close()
		reply()
	}()
	return terminateLater
}

// shouldReopen answers a click on the Dock icon. False tells AppKit that nothing is left for it to do.
func (d Delegate) shouldReopen() bool {
	go d.Raise()
	return false
}
