// Package scratch runs a program in a temporary folder, and leaves neither a file nor a process behind.
package scratch

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"dsh-keeper/backend/internal/fsx"
)

const (
	prefix = "dsh-keeper-trial-"
	// abandoned is the age at which a folder can only be that of a Keeper that was killed.
	abandoned = 24 * time.Hour
	// copiers hide the time that a virus scanner takes over each new file.
	copiers = 8
)

// Folder is a temporary folder that only its owner may enter. Nothing in it is synced.
type Folder string

// New makes one, and removes those that were abandoned.
func New() (Folder, error) {
	entries, _ := os.ReadDir(os.TempDir())
	for _, entry := range entries {
		if !strings.HasPrefix(entry.Name(), prefix) {
			continue
		}
		if info, err := entry.Info(); err == nil && time.Since(info.ModTime()) > abandoned {
			_ = os.RemoveAll(filepath.Join(os.TempDir(), entry.Name()))
		}
	}
	dir, err := os.MkdirTemp("", prefix)
	return Folder(fsx.Resolve(dir)), err
}

// Join gives a path inside it.
func (f Folder) Join(names ...string) string {
	return filepath.Join(string(f), filepath.Join(names...))
}

// Remove follows no link.
func (f Folder) Remove() error { return fsx.Direct.RemoveAll(string(f)) }

// Write makes a file, with its folders.
func Write(path string, data []byte) error {
	return errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, data, 0o600))
}

// Copy copies a file or folder, but for the files whose copies' paths are skipped. A link to a folder leads to where relink
// says, and becomes a copy if that is its own place. What cannot be read is left out, as it is for the program too.
func Copy(ctx context.Context, from, to string, skip func(copied string) bool, relink func(target string) (string, error)) error {
	var files errgroup.Group
	files.SetLimit(copiers)
	from = fsx.Resolve(from)
	if err := os.MkdirAll(filepath.Dir(to), 0o700); err != nil {
		return err
	}
	walked := filepath.WalkDir(from, func(path string, entry fs.DirEntry, err error) error {
		copied := to + strings.TrimPrefix(path, from)
		if ctx.Err() != nil || err != nil || !entry.IsDir() && skip(copied) {
			return ctx.Err()
		}
		info, err := os.Stat(path)
		switch {
		case err != nil:
		case entry.IsDir():
			return os.MkdirAll(copied, 0o700)
		case info.IsDir():
			target, err := relink(fsx.Resolve(path))
			if err != nil {
				return err
			} else if target == copied {
				return Copy(ctx, path, copied, skip, relink)
			}
			return linkFolder(target, copied)
		case info.Mode().IsRegular():
			files.Go(func() error { return copyFile(path, copied, info.Mode()) })
		}
		return nil
	})
	return errors.Join(walked, files.Wait())
}

func copyFile(from, to string, mode fs.FileMode) error {
	source, err := fsx.Open(from)
	if err != nil {
		return nil
	}
	defer func() { _ = source.Close() }()
	copied, err := os.OpenFile(to, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, mode.Perm()|0o600)
	if err != nil {
		return err
	}
	_, err = io.Copy(copied, source)
	return errors.Join(err, copied.Close())
}
