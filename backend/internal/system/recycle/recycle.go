// Package recycle moves folders to the system's bin: the Recycle Bin on Windows, and the Trash elsewhere.
package recycle

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"

	"dsh-keeper/backend/internal/fsx"
	"dsh-keeper/backend/internal/wording"
)

// Send moves a folder to the system's bin. It never destroys one: after an error the folder is still there, whole.
// On Linux, a trash that is not empty replaces the user's home Trash.
func Send(writer fsx.Writer, path, trash string) error {
	path, err := filepath.Abs(path)
	if err != nil {
		return err
	}
	info, err := os.Lstat(path)
	if err != nil {
		return err
	}
	if !info.IsDir() || filepath.Dir(path) == path {
		return wording.New("recycle-not-folder", "path", path)
	}
	// Which bin takes the folder depends on where it really is.
	parent, err := fsx.RealPath(filepath.Dir(path))
	if err != nil {
		return err
	}
	return send(writer, filepath.Join(parent, filepath.Base(path)), trash)
}

// Folders lists the folders in those of the system's bins to which something in dir would go.
func Folders(dir, trash string) (folders []string, err error) {
	bins, err := places(fsx.Resolve(dir), trash)
	if err != nil {
		return nil, err
	}
	for _, place := range bins {
		entries, err := os.ReadDir(place)
		if err != nil && !errors.Is(err, fs.ErrNotExist) && !errors.Is(err, syscall.ENOTDIR) {
			return nil, err
		}
		for _, entry := range entries {
			if entry.IsDir() {
				folders = append(folders, filepath.Join(place, entry.Name()))
			}
		}
	}
	return folders, nil
}
