// DSH Keeper manages the conversations of DeepSeek Harness, from a window with a tray icon or from the command line.
package main

import (
	"os"
	"slices"

	"dsh-keeper/backend/cli"
	"dsh-keeper/backend/desktop"
	"dsh-keeper/backend/desktop/console"
)

func main() {
	args := ownArguments(os.Args[1:])
	// Closing a terminal ends every program that has joined it, and the window may have been started by DSH in one.
	if !cli.OpensWindow(args) {
		console.Attach()
	}
	commands := cli.Desktop{OpenWindow: openWindow, PickedHome: desktop.PickedHome, Registrations: desktop.Registrations()}
	exit(commands.Run(args, os.Stdout, os.Stderr))
}

// ownArguments drops those that come when a click on a Windows notification starts the program: COM adds -Embedding,
// and leaves the %1 that Wails registers as it is.
func ownArguments(args []string) []string {
	if !slices.Contains(args, "-Embedding") {
		return args
	}
	return slices.DeleteFunc(slices.Clone(args), func(arg string) bool { return arg == "-Embedding" || arg == "%1" })
}
