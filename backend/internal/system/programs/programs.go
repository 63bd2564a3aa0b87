// Package programs finds Keeper's programs, each relative to the one that runs, and the screen that they share.
//
// On Linux, dsh-keeper has the commands and the tray, and dsh-keeper-window alone loads GTK. Elsewhere one program is both.
package programs

import (
	"os"
	"path/filepath"
	"runtime"

	"dsh-keeper/backend/internal/fsx"
	"dsh-keeper/backend/internal/wording"
)

const mainName, windowName = "dsh-keeper", "dsh-keeper-window"

// Main gives the program that users, the login entry and DSH's page start.
func Main() (string, error) {
	self, err := os.Executable()
	return mainOf(self), err
}

func mainOf(self string) string {
	if filepath.Base(self) == windowName {
		if found := near(self, mainName, "../../bin/"+mainName); found != "" {
			return found
		}
	}
	return self
}

// Window gives the window's program, for a build that has no window of its own.
func Window() (string, error) {
	self, err := os.Executable()
	if err != nil {
		return "", err
	}
	if found := windowOf(self); found != "" {
		return found, nil
	}
	return "", wording.New("window-not-built")
}

func windowOf(self string) string { return near(self, windowName, "../lib/"+mainName+"/"+windowName) }

// near looks beside the program, as in a build, and then where an installation has the other.
func near(self string, places ...string) string {
	for _, place := range places {
		if path := filepath.Join(filepath.Dir(self), place); fsx.Exists(path) {
			return path
		}
	}
	return ""
}

var displayVariables = []string{"DISPLAY", "WAYLAND_DISPLAY", "XAUTHORITY"}

// HasDisplay says whether a window could open.
func HasDisplay() bool {
	return runtime.GOOS != "linux" || os.Getenv("DISPLAY") != "" || os.Getenv("WAYLAND_DISPLAY") != ""
}

// Display gives the variables that name this process's screen.
func Display() map[string]string {
	display := map[string]string{}
	for _, name := range displayVariables {
		display[name] = os.Getenv(name)
	}
	return display
}

// UseDisplay has the programs that this one starts use that screen, if it is one. A tray may outlive its login.
func UseDisplay(display map[string]string) {
	if display["DISPLAY"] == "" && display["WAYLAND_DISPLAY"] == "" {
		return
	}
	for _, name := range displayVariables {
		if display[name] == "" {
			_ = os.Unsetenv(name)
		} else {
			_ = os.Setenv(name, display[name])
		}
	}
}
