// Package fsx holds the file operations that every write goes through: atomic, synced and owner-only.
package fsx

import (
	"bufio"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"
)

const (
	folderMode = 0o700
	// temporaryName is what a file is called until it is whole.
	temporaryName = ".keeper-*.tmp"
	// A virus scanner or indexer on Windows holds a fresh file for a moment.
	busyTries = 8
	busyPause = 10 * time.Millisecond
)

// ErrChanged says that a file was saved while it was being read, or was about to be replaced or removed. It is left as it is.
var ErrChanged = errors.New("the file has changed")

// Hook is called before a change, and an error from it fails that change.
// The ops are mkdir, write (a temporary file), replace (path with that file), extend, touch, move and remove.
type Hook func(op, path string) error

// Below gives a Hook that calls h only for the changes below a folder, by its given or its real path.
func (h Hook) Below(folder string) Hook {
	given, resolved := Child(folder, ""), Child(Resolve(folder), "")
	return func(op, path string) error {
		if !strings.HasPrefix(path, given) && !strings.HasPrefix(path, resolved) {
			return nil
		}
		return h(op, path)
	}
}

// Writer makes every change to files. Each home has its own, which its parts are handed.
type Writer struct {
	// Before may be nil.
	Before Hook
}

// Direct writes the files that belong to no home.
var Direct Writer

func (w Writer) intercept(op, path string) error {
	if w.Before == nil {
		return nil
	}
	if err := w.Before(op, path); err != nil {
		return &fs.PathError{Op: op, Path: path, Err: err}
	}
	return nil
}

// WriteFile replaces a file atomically, and makes its folder if that is missing.
func (w Writer) WriteFile(path string, data []byte) error {
	return w.WriteStream(path, func(out io.Writer) error {
		_, err := out.Write(data)
		return err
	})
}

// WriteStream is WriteFile for content too large to hold. If fill fails, the old file stays.
func (w Writer) WriteStream(path string, fill func(io.Writer) error) error {
	return w.writeStream(path, 0, fill, nil)
}

// writeStream gives a new file this mode, or with 0 leaves it owner-only. With a Stamp, the old file must still have it.
func (w Writer) writeStream(path string, mode fs.FileMode, fill func(io.Writer) error, was *Stamp) error {
	if err := w.MkdirAll(filepath.Dir(path)); err != nil {
		return err
	}
	if err := w.intercept("write", path); err != nil {
		return err
	}
	// Renaming over a link would cut it, and leave the real file stale.
	if IsLink(path) {
		if target, err := filepath.EvalSymlinks(path); err == nil {
			path = target
		}
	}
	temporary, err := os.CreateTemp(filepath.Dir(path), temporaryName)
	if err != nil {
		return about(path, err)
	}
	if mode != 0 && !Exists(path) {
		_ = temporary.Chmod(mode)
	}
	if err = fillAndClose(temporary, path, fill); err == nil {
		err = w.intercept("replace", path)
	}
	if err == nil {
		err = retryWhileBusy(func() error {
			if was != nil && StampOf(path) != *was {
				return ErrChanged
			}
			return rename(temporary.Name(), path)
		})
	}
	if err != nil {
		_ = os.Remove(temporary.Name())
		return about(path, err)
	}
	syncFolder(filepath.Dir(path))
	return nil
}

func fillAndClose(temporary *os.File, replaces string, fill func(io.Writer) error) error {
	buffered := bufio.NewWriter(temporary)
	err := fill(buffered)
	if err == nil {
		err = buffered.Flush()
	}
	if old, statErr := os.Stat(replaces); err == nil && statErr == nil {
		inherit(temporary, old)
	}
	if err == nil {
		err = temporary.Sync()
	}
	return errors.Join(err, temporary.Close())
}

// about names the file that the user knows, not our temporary one.
func about(path string, err error) error {
	if failure, ok := errors.AsType[*fs.PathError](err); ok {
		return &fs.PathError{Op: "write", Path: path, Err: failure.Err}
	}
	if failure, ok := errors.AsType[*os.LinkError](err); ok {
		return &fs.PathError{Op: "write", Path: path, Err: failure.Err}
	}
	return err
}

// MkdirAll makes an owner-only folder, with its parents, that survives a power cut.
func (w Writer) MkdirAll(path string) error { return w.mkdirAll(path, folderMode) }

func (w Writer) mkdirAll(path string, mode fs.FileMode) error {
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		return nil
	}
	parent := filepath.Dir(path)
	if parent != path {
		if err := w.mkdirAll(parent, mode); err != nil {
			return err
		}
	}
	if err := w.intercept("mkdir", path); err != nil {
		return err
	}
	if err := os.MkdirAll(path, mode); err != nil {
		return err
	}
	syncFolder(parent)
	return nil
}

// SetTime sets when a file was last written.
func (w Writer) SetTime(path string, written time.Time) error {
	if err := w.intercept("touch", path); err != nil {
		return err
	}
	return os.Chtimes(path, time.Time{}, written)
}

// Move renames a file or folder in one step, and refuses a destination that exists.
func (w Writer) Move(from, to string) error {
	if Exists(to) {
		return &fs.PathError{Op: "move", Path: to, Err: fs.ErrExist}
	}
	if err := w.MkdirAll(filepath.Dir(to)); err != nil {
		return err
	}
	if err := w.intercept("move", from); err != nil {
		return err
	}
	if err := retryWhileBusy(func() error { return rename(from, to) }); err != nil {
		return err
	}
	syncFolder(filepath.Dir(to))
	syncFolder(filepath.Dir(from))
	return nil
}

// Remove removes a file or an empty folder. One that is already gone is no error.
func (w Writer) Remove(path string) error {
	return w.remove(path, os.Remove)
}

// RemoveUnchanged gives ErrChanged unless the file is as it was. A program that is waited for may be saving it.
func (w Writer) RemoveUnchanged(path string, was Stamp) error {
	return w.remove(path, func(path string) error {
		if StampOf(path) != was {
			return ErrChanged
		}
		return os.Remove(path)
	})
}

// RemoveAndSync is Remove for a file that must not be there again after a power cut.
func (w Writer) RemoveAndSync(path string) error {
	defer syncFolder(filepath.Dir(path))
	return w.Remove(path)
}

// RemoveAll removes a folder and all in it. It follows no link.
func (w Writer) RemoveAll(path string) error {
	return w.remove(path, os.RemoveAll)
}

// Sweep removes the temporary files that a stopped process left in these folders, in which no write may be under way.
func (w Writer) Sweep(folders ...string) (err error) {
	for _, folder := range folders {
		entries, _ := os.ReadDir(folder)
		for _, entry := range entries {
			if ours, _ := filepath.Match(temporaryName, entry.Name()); ours && entry.Type().IsRegular() {
				err = errors.Join(err, w.Remove(filepath.Join(folder, entry.Name())))
			}
		}
	}
	return err
}

func (w Writer) remove(path string, how func(string) error) error {
	if !Exists(path) {
		return nil
	}
	if err := w.intercept("remove", path); err != nil {
		return err
	}
	return retryWhileBusy(func() error { return how(path) })
}

func retryWhileBusy(attempt func() error) error { return Retry(isBusy, attempt) }

// Retry repeats an attempt for about a second, while its error says that another program has a file open.
func Retry(isBusy func(error) bool, attempt func() error) error {
	for try := 1; ; try++ {
		err := attempt()
		if err == nil || try == busyTries || !isBusy(err) {
			return err
		}
		time.Sleep(busyPause << (try - 1))
	}
}
