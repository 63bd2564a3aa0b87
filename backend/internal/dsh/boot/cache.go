package boot

import (
	"errors"
	"io/fs"
	"os"
	"sync"
	"time"

	"dsh-keeper/backend/internal/fsx"
)

// minAge is how old a file must be for its next change to show in its time, on any file system.
const minAge = 2 * time.Second

// Cache has each file read once for as long as it stays the same. On Windows, DSH cannot save one that is open.
// Its zero value is ready.
type Cache struct{ texts, patches, imports sync.Map }

type cached struct {
	stamp fsx.Stamp
	mode  fs.FileMode
	value any
}

// Read gives nil for no file.
func (c *Cache) Read(path string) ([]byte, error) {
	data, err := through(&c.texts, path, func(data []byte) []byte { return data })
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	return data, err
}

func through[T any](known *sync.Map, path string, parse func([]byte) T) (value T, err error) {
	info, err := os.Stat(path)
	if err != nil {
		return value, err
	}
	stored, _ := known.Load(path)
	if last, ok := stored.(cached); ok && last.stamp == fsx.StampFrom(info) && last.mode == info.Mode() {
		return last.value.(T), nil
	}
	if !info.Mode().IsRegular() {
		return value, &fs.PathError{Op: "read", Path: path, Err: fs.ErrInvalid}
	}
	data, err := fsx.ReadFile(path)
	if err != nil {
		return value, err
	}
	if value = parse(data); time.Since(info.ModTime()).Abs() > minAge {
		known.Store(path, cached{fsx.StampFrom(info), info.Mode(), value})
	}
	return value, nil
}
