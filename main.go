// DSH Keeper manages the conversations of DeepSeek Harness, from a window with a tray icon or from the command line.
package main

import (
	"dsh-keeper/backend/cli"
	"dsh-keeper/backend/tray"
	"dsh-keeper/backend/window"
	"dsh-keeper/backend/window/native"
)

func main() {
	cli.Desktop{OpenWindow: openApp, PickedHome: tray.PickedHome, Registrations: tray.Registrations()}.Main()
}

// openApp runs the tray, or the window that a tray asked for.
func openApp(launch cli.Launch) error {
	shell := window.NewShell()
	return native.Run(launch, shell, append(shell.Services(), &App{shell}))
}
