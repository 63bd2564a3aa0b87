package fsx

import (
	"io/fs"
	"os"
)

// Dir is a folder that was listed. Windows describes the entries as it lists them, so no handle is kept.
type Dir struct{ path string }

// OpenDir describes a folder's entries, by name. It follows no link among them.
func OpenDir(path string) (Dir, []fs.FileInfo, error) {
	listed, err := os.ReadDir(path)
	if err != nil {
		return Dir{}, nil, err
	}
	entries := make([]fs.FileInfo, 0, len(listed))
	for _, entry := range listed {
		if info, err := entry.Info(); err == nil {
			entries = append(entries, info)
		}
	}
	return Dir{path}, entries, nil
}

// Open is fsx.Open for an entry.
func (d Dir) Open(name string) (*os.File, error) { return Open(Child(d.path, name)) }

// Close has nothing to let go of.
func (Dir) Close() {}
