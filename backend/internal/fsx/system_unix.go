//go:build unix

package fsx

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"

	"golang.org/x/sys/unix"
)

// Open opens a file for reading without getting in its writer's way.
// os.Open would spend four more system calls on trying to poll it.
func Open(path string) (*os.File, error) { return openAt(unix.AT_FDCWD, path, path, 0) }

// openAt opens name in a folder, and calls the file path.
func openAt(folder int, name, path string, flags int) (*os.File, error) {
	for {
		descriptor, err := unix.Openat(folder, name, unix.O_RDONLY|unix.O_CLOEXEC|flags, 0)
		if err == nil {
			return os.NewFile(uintptr(descriptor), path), nil
		}
		if !errors.Is(err, syscall.EINTR) {
			return nil, &fs.PathError{Op: "open", Path: path, Err: err}
		}
	}
}

// RealPath resolves every link in path, as DSH does for a workspace's folder.
func RealPath(path string) (string, error) { return filepath.EvalSymlinks(path) }

func rename(from, to string) error { return os.Rename(from, to) }

func isBusy(error) bool { return false }

// syncFolder is best effort: some file systems refuse it, and the change itself has been made.
func syncFolder(path string) {
	if folder, err := os.Open(path); err == nil {
		_ = folder.Sync()
		_ = folder.Close()
	}
}

// inherit keeps a replaced file's mode and owner, so that one run under sudo does not lock DSH out.
func inherit(file *os.File, old fs.FileInfo) {
	if owner, ok := old.Sys().(*syscall.Stat_t); ok {
		_ = file.Chown(int(owner.Uid), int(owner.Gid))
	}
	_ = file.Chmod(old.Mode().Perm())
}
