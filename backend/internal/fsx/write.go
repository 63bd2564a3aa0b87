// Package fsx holds the file operations that every write goes through: atomic, synced and owner-only.
package fsx

import (
	"bufio"
	"cmp"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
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

// interceptors has each live hook, with the starts of the paths that it is for.
var interceptors sync.Map

// InterceptIn calls hook before every change below root, or anywhere if that is empty, until restore is called.
// An error from hook fails that change. Tests use it to fill the disk or cut the power at a chosen step.
// The ops are mkdir, write (a temporary file), replace (path with that file), extend, touch, move and remove.
func InterceptIn(root string, hook func(op, path string) error) (restore func()) {
	starts := []string{""}
	if resolved, _ := RealPath(root); root != "" {
		starts = []string{root + string(filepath.Separator), cmp.Or(resolved, root) + string(filepath.Separator)}
	}
	interceptors.Store(&hook, starts)
	return func() { interceptors.Delete(&hook) }
}

func intercept(op, path string) error {
	for hook, starts := range interceptors.Range {
		if !slices.ContainsFunc(starts.([]string), func(start string) bool { return strings.HasPrefix(path, start) }) {
			continue
		}
		if err := (*hook.(*func(op, path string) error))(op, path); err != nil {
			return &fs.PathError{Op: op, Path: path, Err: err}
		}
	}
	return nil
}

// WriteFile replaces a file atomically, and makes its folder if that is missing.
func WriteFile(path string, data []byte) error {
	return WriteStream(path, func(w io.Writer) error {
		_, err := w.Write(data)
		return err
	})
}

// WriteStream is WriteFile for content too large to hold. If fill fails, the old file stays.
func WriteStream(path string, fill func(io.Writer) error) error {
	return writeStream(path, 0, fill, nil)
}

// writeStream gives a new file this mode, or with 0 leaves it owner-only. With a Stamp, the old file must still have it.
func writeStream(path string, mode fs.FileMode, fill func(io.Writer) error, was *Stamp) error {
	if err := MkdirAll(filepath.Dir(path)); err != nil {
		return err
	}
	if err := intercept("write", path); err != nil {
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
		err = intercept("replace", path)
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
func MkdirAll(path string) error { return mkdirAll(path, folderMode) }

func mkdirAll(path string, mode fs.FileMode) error {
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		return nil
	}
	parent := filepath.Dir(path)
	if parent != path {
		if err := mkdirAll(parent, mode); err != nil {
			return err
		}
	}
	if err := intercept("mkdir", path); err != nil {
		return err
	}
	if err := os.MkdirAll(path, mode); err != nil {
		return err
	}
	syncFolder(parent)
	return nil
}

// SetTime sets when a file was last written.
func SetTime(path string, written time.Time) error {
	if err := intercept("touch", path); err != nil {
		return err
	}
	return os.Chtimes(path, time.Time{}, written)
}

// Move renames a file or folder in one step, and refuses a destination that exists.
func Move(from, to string) error {
	if Exists(to) {
		return &fs.PathError{Op: "move", Path: to, Err: fs.ErrExist}
	}
	if err := MkdirAll(filepath.Dir(to)); err != nil {
		return err
	}
	if err := intercept("move", from); err != nil {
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
func Remove(path string) error {
	return remove(path, os.Remove)
}

// RemoveUnchanged gives ErrChanged unless the file is as it was. A program that is waited for may be saving it.
func RemoveUnchanged(path string, was Stamp) error {
	return remove(path, func(path string) error {
		if StampOf(path) != was {
			return ErrChanged
		}
		return os.Remove(path)
	})
}

// RemoveAndSync is Remove for a file that must not be there again after a power cut.
func RemoveAndSync(path string) error {
	defer syncFolder(filepath.Dir(path))
	return Remove(path)
}

// RemoveAll removes a folder and all in it. It follows no link.
func RemoveAll(path string) error {
	return remove(path, os.RemoveAll)
}

// Sweep removes the temporary files that a stopped process left in these folders, in which no write may be under way.
func Sweep(folders ...string) (err error) {
	for _, folder := range folders {
		entries, _ := os.ReadDir(folder)
		for _, entry := range entries {
			if ours, _ := filepath.Match(temporaryName, entry.Name()); ours && entry.Type().IsRegular() {
				err = errors.Join(err, Remove(filepath.Join(folder, entry.Name())))
			}
		}
	}
	return err
}

func remove(path string, how func(string) error) error {
	if !Exists(path) {
		return nil
	}
	if err := intercept("remove", path); err != nil {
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
