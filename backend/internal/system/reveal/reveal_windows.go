package reveal

import (
	"os/exec"
	"path/filepath"
	"syscall"

	"golang.org/x/sys/windows"
)

// Show selects an absolute path in Explorer.
func Show(path string) error {
	system, err := windows.GetWindowsDirectory()
	if err != nil {
		return err
	}
	explorer := exec.Command(filepath.Join(system, "explorer.exe"))
	// Explorer wants the quotes around the path alone, where Go would put them around the whole argument.
	explorer.SysProcAttr = &syscall.SysProcAttr{CmdLine: `explorer.exe /select,"` + path + `"`}
	return launch(explorer)
}
