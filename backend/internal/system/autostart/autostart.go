// Package autostart has the system start Keeper when the user logs in. The system's own entry is the only record,
// so a change made in the system's settings shows here too.
package autostart

import (
	"errors"
	"io/fs"
	"os"

	"dsh-keeper/backend/internal/wording"
)

const appName = "DSH Keeper"

// entry is one system's way to start a program at login.
type entry interface {
	// read gives the entry's program, and whether the entry exists and is switched on.
	read() (program string, on bool, err error)
	write(command []string) error
	remove() error
	place() string
}

// locate is replaced in tests.
var locate = systemEntry

// Enabled says whether Keeper starts at login.
func Enabled() (bool, error) {
	_, on, err := current()
	return on, err
}

// Places gives the entry's file or registry value, also if it is switched off. It is empty if there is no entry.
func Places() ([]string, error) {
	entry, err := locate()
	if err == nil {
		_, _, err = entry.read()
	}
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil, nil
	case err != nil:
		return nil, wording.New("autostart-unreadable").Because(err)
	}
	return []string{entry.place()}, nil
}

// Set has this program and its arguments start at login, or removes the entry.
func Set(on bool, command ...string) error {
	if err := set(on, command); err != nil {
		return wording.New("autostart-not-changed").Because(err)
	}
	return nil
}

// Repair points the entry at this command if its own has gone. It leaves alone an entry that is switched off, and
// one for another copy that still exists.
func Repair(command ...string) error {
	program, on, err := current()
	if !on || program == "" {
		return err
	}
	if _, err := os.Stat(program); !errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return Set(true, command...)
}

func current() (program string, on bool, err error) {
	entry, err := locate()
	if err == nil {
		program, on, err = entry.read()
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return "", false, wording.New("autostart-unreadable").Because(err)
	}
	return program, on, nil
}

func set(on bool, command []string) error {
	entry, err := locate()
	if err != nil {
		return err
	}
	if !on {
		return entry.remove()
	}
	return entry.write(command)
}
