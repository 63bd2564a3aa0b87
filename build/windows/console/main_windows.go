// Console is dsh-keeper.com, the command line on Windows. A terminal does not wait for the windowed dsh-keeper.exe.
package main

import (
	"os"
	"os/exec"
	"path/filepath"

	"dsh-keeper/backend/cli"
	"dsh-keeper/backend/tray"
)

func main() {
	commands := cli.Desktop{OpenWindow: openWindow, PickedHome: tray.PickedHome, Registrations: tray.Registrations()}
	os.Exit(commands.Run(os.Args[1:], os.Stdout, os.Stderr))
}

// openWindow hands the arguments to the program beside this one, and gives the terminal back.
func openWindow(cli.Launch) error {
	self, err := os.Executable()
	if err != nil {
		return err
	}
	return exec.Command(filepath.Join(filepath.Dir(self), "dsh-keeper.exe"), os.Args[1:]...).Start()
}
