package cli

import (
	"io"
	"os"
	"slices"

	"dsh-keeper/backend/internal/system/console"
)

// Main runs the windowed program's command line, and ends the process.
func (d Desktop) Main() {
	args := ownArguments(os.Args[1:])
	// Closing a terminal ends every program that has joined it, and the window may have been started by DSH in one.
	if !opensWindow(args) {
		console.Attach()
	}
	console.Exit(d.Run(args, os.Stdout, os.Stderr))
}

// ParseLaunch reads the arguments of a second launch, which hands them over only when they name no command.
func ParseLaunch(args []string) (launch Launch) {
	Run(ownArguments(args), io.Discard, io.Discard, func(parsed Launch) error {
		launch = parsed
		return nil
	})
	return launch
}

// ownArguments drops those that come when a click on a Windows notification starts the program: COM adds -Embedding,
// and leaves the %1 that Wails registers as it is.
func ownArguments(args []string) []string {
	if !slices.Contains(args, "-Embedding") {
		return args
	}
	return slices.DeleteFunc(slices.Clone(args), func(arg string) bool { return arg == "-Embedding" || arg == "%1" })
}
