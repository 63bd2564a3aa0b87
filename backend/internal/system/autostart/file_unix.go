//go:build unix

package autostart

import (
	"os"
	"runtime"

	"dsh-keeper/backend/internal/fsx"
)

// fileEntry is an entry that is one file.
type fileEntry struct {
	path   string
	format func(command []string) []byte
	parse  func(text []byte) (program string, on bool)
}

func systemEntry() (entry, error) {
	if runtime.GOOS == "darwin" {
		home, err := os.UserHomeDir()
		return launchAgent(home), err
	}
	config, err := os.UserConfigDir()
	return desktopEntry(config), err
}

func (f fileEntry) read() (program string, on bool, err error) {
	text, err := fsx.ReadFile(f.path)
	if err != nil {
		return "", false, err
	}
	program, on = f.parse(text)
	return program, on, nil
}

func (f fileEntry) write(command []string) error {
	return fsx.Direct.WriteFile(f.path, f.format(command))
}

func (f fileEntry) remove() error { return fsx.Direct.Remove(f.path) }

func (f fileEntry) place() string { return f.path }
