package main

import (
	"errors"
	"os"
	"path/filepath"
)

func copyFile(from, to string) error {
	data, err := os.ReadFile(from)
	if err != nil {
		return err
	}
	return writeFile(to, data)
}

func writeFile(path string, data []byte) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	return os.WriteFile(path, data, 0o644)
}

// writeProgram goes through a rename, because a program that is running cannot be written to.
func writeProgram(path string, data []byte) error {
	fresh := path + ".new"
	err := inOrder(
		func() error { return writeFile(fresh, data) },
		func() error { return os.Chmod(fresh, 0o755) },
		func() error { return os.Rename(fresh, path) },
	)
	if err != nil {
		_ = os.Remove(fresh)
	}
	return err
}

// fillIn copies a file, with a value in place of each ${NAME}.
func fillIn(from, to string, values map[string]string) error {
	text, err := os.ReadFile(from)
	if err != nil {
		return err
	}
	return writeFile(to, []byte(os.Expand(string(text), func(name string) string { return values[name] })))
}

func emptyFolder(path string) error { return errors.Join(os.RemoveAll(path), os.MkdirAll(path, 0o755)) }
