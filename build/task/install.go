package main

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
)

// install installs for the current user alone, so it needs no administrator.
func install() error {
	if runtime.GOOS == "windows" {
		return installOnWindows()
	}
	home, err := os.UserHomeDir()
	if err != nil {
		return err
	}
	if err := buildApp(); err != nil {
		return err
	}
	place := installOnLinux
	if runtime.GOOS == "darwin" {
		place = installOnMac
	}
	commands := filepath.Join(home, ".local", "bin")
	if err := place(home, filepath.Join(commands, "dsh-keeper")); err != nil {
		return err
	}
	fmt.Printf("\nInstalled %s %s. If it is running, quit it and open it again.\n", appName, appVersion)
	if !slices.Contains(filepath.SplitList(os.Getenv("PATH")), commands) {
		fmt.Printf("For the command dsh-keeper, add %s to your PATH.\n", commands)
	}
	return nil
}
