// DSH Keeper manages the conversations of DeepSeek Harness, from a window with a tray icon or from the command line.
package main

import (
	"dsh-keeper/backend/cli"
	"dsh-keeper/backend/window"
	"dsh-keeper/backend/window/native"
)

func main() {
	cli.Desktop{OpenWindow: openWindow, PickedHome: window.PickedHome, Registrations: window.Registrations()}.Main()
}

func openWindow(launch cli.Launch) error {
	shell := window.NewShell(launch)
	return native.Run(shell, append(shell.Services(), &App{shell}))
}
