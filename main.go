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
	if len(args) > 0 {
		console.Attach()
	}
	commands := cli.Desktop{OpenWindow: openWindow, PickedHome: desktop.PickedHome, Registrations: desktop.Registrations()}
	exit(commands.Run(args, os.Stdout, os.Stderr))
}

// ownArguments drops the one that Windows adds when a click on a notification starts the program.
func ownArguments(args []string) []string {
	return slices.DeleteFunc(slices.Clone(args), func(arg string) bool { return arg == "-Embedding" })
}
