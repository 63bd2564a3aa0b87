//go:build unix

package fsx

import (
	"cmp"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"golang.org/x/sys/unix"
)

// Dir is an open folder. The system reaches its entries without walking their whole paths again.
type Dir struct{ file *os.File }

// OpenDir opens a folder and describes its entries, by name. It follows no link among them.
func OpenDir(path string) (Dir, []fs.FileInfo, error) {
	file, err := openAt(unix.AT_FDCWD, path, path, unix.O_DIRECTORY)
	if err != nil {
		return Dir{}, nil, err
	}
	entries, err := file.Readdir(0)
	if err != nil {
		_ = file.Close()
		return Dir{}, nil, err
	}
	slices.SortFunc(entries, func(a, b fs.FileInfo) int { return cmp.Compare(a.Name(), b.Name()) })
	return Dir{file}, entries, nil
}

// Open is fsx.Open for the path of an entry.
func (d Dir) Open(path string) (*os.File, error) {
	return openAt(int(d.file.Fd()), filepath.Base(path), path, 0)
}

// Close lets go of the folder.
func (d Dir) Close() { _ = d.file.Close() }
