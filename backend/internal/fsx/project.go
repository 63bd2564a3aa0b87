package fsx

import (
	"io/fs"
	"os"
	"path/filepath"
)

// SetMode sets a file's or folder's permissions, and keeps its other bits.
func (w Writer) SetMode(path string, mode fs.FileMode) error {
	info, err := os.Lstat(path)
	if err != nil || info.Mode().Perm() == mode.Perm() {
		return err
	}
	if err := w.intercept("touch", path); err != nil {
		return err
	}
	return os.Chmod(path, info.Mode()&^fs.ModePerm|mode.Perm())
}

// PublishFolder makes a folder in a user's project, where folders are not owner-only.
func (w Writer) PublishFolder(path string) error { return w.mkdirAll(path, 0o777) }

// PublishLink makes a symbolic link in a user's project.
func (w Writer) PublishLink(target, path string) error {
	if err := w.PublishFolder(filepath.Dir(path)); err != nil {
		return err
	}
	if err := w.intercept("mkdir", path); err != nil {
		return err
	}
	defer syncFolder(filepath.Dir(path))
	return about(path, os.Symlink(target, path))
}
