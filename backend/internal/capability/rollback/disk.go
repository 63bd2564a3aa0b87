package rollback

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"dsh-keeper/backend/internal/fsx"
	"dsh-keeper/backend/internal/wording"
)

// coarsestClock is how far a file system may round a file's time down.
const coarsestClock = 2 * time.Second

// onDisk is a file as it is now.
type onDisk struct {
	state
	modified time.Time
	// err says why it cannot be read.
	err error
}

func readFromDisk(path string) onDisk {
	if !filepath.IsAbs(path) {
		return onDisk{err: wording.New("rollback-foreign-path")}
	}
	info, err := os.Lstat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return onDisk{state: state{absent: true}}
	case err != nil:
		return onDisk{err: err}
	case info.IsDir() || info.Mode()&^fs.ModeIrregular&fs.ModeType != 0:
		return onDisk{err: wording.New("rollback-not-a-file")}
	}
	data, err := fsx.ReadFile(path)
	if err != nil {
		return onDisk{err: err}
	}
	return onDisk{state: bytesState(string(data)), modified: info.ModTime()}
}

// writtenBy says whether the file was last written while the step's call ran.
func (d onDisk) writtenBy(s *step) bool {
	at := d.modified.UnixMilli()
	return d.exists() && at >= s.Time-coarsestClock.Milliseconds() && at <= s.EndedAt
}

// realPath leaves a relative path alone, which would otherwise be read from the folder that Keeper runs in.
func realPath(path string) string {
	if !filepath.IsAbs(path) {
		return path
	}
	return fsx.Resolve(path)
}

// within gives a path relative to a folder that it lies in. Both have their links resolved.
func within(folder, path string) (string, bool) {
	relative, err := filepath.Rel(folder, path)
	return relative, folder != "" && err == nil && relative != "." && filepath.IsLocal(relative)
}
