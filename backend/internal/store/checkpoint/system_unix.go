//go:build unix

package checkpoint

import (
	"errors"
	"io/fs"
	"slices"

	"golang.org/x/sys/unix"
)

// lister asks about each name relative to its open folder, which spares the system most of a path's lookup.
type lister struct {
	buffer [32 << 10]byte
	names  []string
}

func (l *lister) items(path string) ([]item, error) {
	var folder int
	err := uninterrupted(func() (err error) {
		folder, err = unix.Open(path, unix.O_RDONLY|unix.O_DIRECTORY|unix.O_NOFOLLOW|unix.O_CLOEXEC, 0)
		return err
	})
	if err != nil {
		return nil, &fs.PathError{Op: "open", Path: path, Err: err}
	}
	defer func() { _ = unix.Close(folder) }()
	l.names = l.names[:0]
	for count := 1; count > 0; _, _, l.names = unix.ParseDirent(l.buffer[:count], -1, l.names) {
		if err := uninterrupted(func() (err error) { count, err = unix.ReadDirent(folder, l.buffer[:]); return err }); err != nil {
			return nil, &fs.PathError{Op: "list", Path: path, Err: err}
		}
	}
	// Names are cheaper to sort than items.
	slices.Sort(l.names)
	items := make([]item, 0, len(l.names))
	for _, name := range l.names {
		var status unix.Stat_t
		if err := uninterrupted(func() error { return unix.Fstatat(folder, name, &status, unix.AT_SYMLINK_NOFOLLOW) }); errors.Is(err, unix.ENOENT) {
			continue
		} else if err != nil {
			return nil, &fs.PathError{Op: "list", Path: path, Err: err}
		}
		entry := Entry{Name: name, Kind: Special, Mode: fs.FileMode(status.Mode).Perm()}
		switch status.Mode & unix.S_IFMT {
		case unix.S_IFREG:
			entry.Kind = File
		case unix.S_IFDIR:
			entry.Kind = Folder
		case unix.S_IFLNK:
			entry.Kind, entry.Mode = Link, 0
		}
		items = append(items, item{entry, stamp{status.Size, status.Mtim.Nano(), status.Ctim.Nano(), int64(status.Ino)}})
	}
	return items, nil
}

func uninterrupted(call func() error) error {
	for {
		if err := call(); !errors.Is(err, unix.EINTR) {
			return err
		}
	}
}

func freeBytes(path string) (uint64, error) {
	var status unix.Statfs_t
	err := unix.Statfs(path, &status)
	return status.Bavail * uint64(status.Bsize), err
}
