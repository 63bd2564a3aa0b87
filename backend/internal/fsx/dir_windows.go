package fsx

import (
	"io/fs"
	"os"
)

// Dir is a folder that was listed. Windows describes the entries as it lists them, so no handle is kept.
type Dir struct{}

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
	return Dir{}, entries, nil
}

// Open is fsx.Open for the path of an entry.
func (Dir) Open(path string) (*os.File, error) { return Open(path) }

// Close has nothing to let go of.
func (Dir) Close() {}
