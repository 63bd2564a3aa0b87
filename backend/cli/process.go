package cli

import (
	"os"
	"runtime"
	"runtime/debug"
	"slices"
	"sync"

	"dsh-keeper/backend/internal/system/console"
)

// Main runs the windowed program's command line, and ends the process.
func (d Desktop) Main() {
	args := ownArguments(os.Args[1:])
	// Closing a terminal ends every program that has joined it, and the window may have been started by DSH in one.
	if !opensWindow(args) {
		console.Attach()
	} else if roleOf(args) == "window" {
		collectSeldom()
	}
	console.Exit(d.Run(args, os.Stdout, os.Stderr))
}

// collectSeldom spares a short command most garbage collections, with memory that is never touched and so takes no room.
func collectSeldom() (end func()) {
	// Taking that memory would itself start one, so the first is put off until 36 MiB more are in use.
	usual := debug.SetGCPercent(1300)
	restore := sync.OnceFunc(func() { debug.SetGCPercent(usual) })
	runtime.AddCleanup(new([64]byte), func(restore func()) { restore() }, restore)
	ballast := make([]byte, 16<<20)
	return func() {
		restore()
		runtime.KeepAlive(ballast)
	}
}

// WindowFlag is how the tray starts its window. It is not for users.
const WindowFlag = "window-of"

// roleOf names, for the log, a process that runs no command.
func roleOf(args []string) string {
	if slices.Contains(args, "--"+WindowFlag) {
		return "window"
	}
	return "tray"
}

// ownArguments drops those that come when a click on a Windows notification starts the program: COM adds -Embedding,
// and leaves the %1 in the registered command as it is.
func ownArguments(args []string) []string {
	if !slices.Contains(args, "-Embedding") {
		return args
	}
	return slices.DeleteFunc(slices.Clone(args), func(arg string) bool { return arg == "-Embedding" || arg == "%1" })
}
