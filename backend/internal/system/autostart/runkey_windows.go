package autostart

import (
	"errors"
	"strings"

	"golang.org/x/sys/windows"
	"golang.org/x/sys/windows/registry"
)

// runKey is a value under HKEY_CURRENT_USER. Task Manager switches it off with a value of the same name in approved.
type runKey struct{ run, approved string }

func systemEntry() (entry, error) {
	const base = `Software\Microsoft\Windows\CurrentVersion\`
	return runKey{run: base + "Run", approved: base + `Explorer\StartupApproved\Run`}, nil
}

func (r runKey) read() (program string, on bool, err error) {
	key, err := registry.OpenKey(registry.CURRENT_USER, r.run, registry.QUERY_VALUE)
	if err != nil {
		return "", false, err
	}
	defer func() { _ = key.Close() }()
	line, _, err := key.GetStringValue(appName)
	if err != nil {
		return "", false, err
	}
	command, err := windows.DecomposeCommandLine(line)
	if err != nil || len(command) == 0 {
		return "", false, err
	}
	return command[0], !r.switchedOff(), nil
}

// switchedOff reads the first byte, which is even for on and odd for off. With no value, the entry runs.
func (r runKey) switchedOff() bool {
	key, err := registry.OpenKey(registry.CURRENT_USER, r.approved, registry.QUERY_VALUE)
	if err != nil {
		return false
	}
	defer func() { _ = key.Close() }()
	state, _, _ := key.GetBinaryValue(appName)
	return len(state) > 0 && state[0]&1 == 1
}

func (r runKey) write(command []string) error {
	// The program is always quoted, and never escaped: a path holds no quote.
	words := []string{`"` + command[0] + `"`}
	for _, argument := range command[1:] {
		words = append(words, windows.EscapeArg(argument))
	}
	key, _, err := registry.CreateKey(registry.CURRENT_USER, r.run, registry.SET_VALUE)
	if err != nil {
		return err
	}
	defer func() { _ = key.Close() }()
	if err := key.SetStringValue(appName, strings.Join(words, " ")); err != nil {
		return err
	}
	return deleteValue(r.approved)
}

func (r runKey) remove() error { return errors.Join(deleteValue(r.run), deleteValue(r.approved)) }

func deleteValue(path string) error {
	key, err := registry.OpenKey(registry.CURRENT_USER, path, registry.SET_VALUE)
	if err == nil {
		err = key.DeleteValue(appName)
		_ = key.Close()
	}
	if errors.Is(err, registry.ErrNotExist) {
		return nil
	}
	return err
}

func (r runKey) place() string { return `HKCU\` + r.run + `\` + appName }
