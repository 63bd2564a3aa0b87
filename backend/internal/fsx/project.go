package fsx

import (
	"io/fs"
	"os"
	"path/filepath"
)

// SetMode sets a file's or folder's permissions, and keeps its other bits.
func SetMode(path string, mode fs.FileMode) error {
	info, err := os.Lstat(path)
	if err != nil || info.Mode().Perm() == mode.Perm() {
		return err
	}
	if err := intercept("touch", path); err != nil {
		return err
	}
	return os.Chmod(path, info.Mode()&^fs.ModePerm|mode.Perm())
}

// PublishFolder makes a folder in a user's project, where folders are not owner-only.
func PublishFolder(path string) error { return mkdirAll(path, 0o777) }

// PublishLink makes a symbolic link in a user's project.
func PublishLink(target, path string) error {
	if err := PublishFolder(filepath.Dir(path)); err != nil {
		return err
	}
	if err := intercept("mkdir", path); err != nil {
		return err
	}
	defer syncFolder(filepath.Dir(path))
	return about(path, os.Symlink(target, path))
}
