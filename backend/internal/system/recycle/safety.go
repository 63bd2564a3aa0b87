package recycle

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"dsh-keeper/backend/internal/fsx"
	"dsh-keeper/backend/internal/wording"
)

// A copy has the safety name only while it is whole. While it is built or removed, it is scrap.
const (
	safetyPrefix = ".keeper-safety-"
	scrapPrefix  = ".keeper-scrap-"
)

const (
	errInUse  wording.Kind = "recycle-in-use"
	errDenied wording.Kind = "file-in-use-or-denied"
)

// mayBeInUse is often only a virus scanner's glance. Windows also denies access to a folder in which a file is open.
func mayBeInUse(err error) bool {
	reason := wording.Of(err)
	return errors.Is(err, errInUse) || reason != nil && errors.Is(reason.Cause, errDenied)
}

// hardLink is replaced in tests, to stand for a file system without hard links.
var hardLink = os.Link

// Recover deals with the safety copies that a crash left in dir. Whether the system recycled or destroyed a folder
// can no longer be known, so the folder comes back: at worst it is then in the system's bin too.
func Recover(writer fsx.Writer, dir string) error {
	entries, err := os.ReadDir(dir)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	failures := []error{err}
	for _, entry := range entries {
		if !entry.IsDir() {
			continue
		}
		if name, ok := strings.CutPrefix(entry.Name(), safetyPrefix); ok && filepath.IsLocal(name) && name != "." {
			failures = append(failures, putBack(writer, filepath.Join(dir, name)))
		} else if strings.HasPrefix(entry.Name(), scrapPrefix) {
			failures = append(failures, writer.RemoveAll(filepath.Join(dir, entry.Name())))
		}
	}
	return errors.Join(failures...)
}

// withSafetyCopy runs a recycler that may destroy what it is given, and undoes whatever it did unless it succeeds.
func withSafetyCopy(writer fsx.Writer, path string, recycler func(path string) error) error {
	if err := makeSafetyCopy(writer, path); err != nil {
		return err
	}
	refusal := fsx.Retry(mayBeInUse, func() error {
		// An earlier try may have taken a part, and only the whole may be recycled.
		if err := copyMissing(writer, sibling(path, safetyPrefix), path); err != nil {
			return err
		}
		return recycler(path)
	})
	if refusal == nil && fsx.Exists(path) {
		refusal = wording.New("recycle-unconfirmed", "path", path)
	}
	if refusal == nil {
		// The folder is in the bin. A copy that cannot go now is left to Recover.
		_ = discardSafetyCopy(writer, path)
		return nil
	}
	if err := putBack(writer, path); err != nil {
		return wording.New("recycle-copy-kept", "path", path, "copy", sibling(path, safetyPrefix))
	}
	return refusal
}

func sibling(path, prefix string) string {
	return filepath.Join(filepath.Dir(path), prefix+filepath.Base(path))
}

func makeSafetyCopy(writer fsx.Writer, path string) error {
	safety, scrap := sibling(path, safetyPrefix), sibling(path, scrapPrefix)
	if fsx.Exists(safety) {
		if err := putBack(writer, path); err != nil {
			return err
		}
	}
	if err := writer.RemoveAll(scrap); err != nil {
		return err
	}
	err := copyMissing(writer, path, scrap)
	if err == nil {
		err = writer.Move(scrap, safety)
	}
	if err != nil {
		_ = writer.RemoveAll(scrap)
	}
	return err
}

func discardSafetyCopy(writer fsx.Writer, path string) error {
	scrap := sibling(path, scrapPrefix)
	if err := writer.RemoveAll(scrap); err != nil {
		return err
	}
	if err := writer.Move(sibling(path, safetyPrefix), scrap); err != nil {
		return err
	}
	return writer.RemoveAll(scrap)
}

// putBack makes a folder whole again from its safety copy, and overwrites nothing.
func putBack(writer fsx.Writer, path string) error {
	safety := sibling(path, safetyPrefix)
	if !fsx.Exists(path) {
		return writer.Move(safety, path)
	}
	if err := copyMissing(writer, safety, path); err != nil {
		return err
	}
	return discardSafetyCopy(writer, path)
}

// copyMissing gives to whatever from has and to lacks, by hard link where the file system has them.
func copyMissing(writer fsx.Writer, from, to string) error {
	return filepath.WalkDir(from, func(source string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		target := to + strings.TrimPrefix(source, from)
		switch {
		case entry.IsDir():
			return writer.MkdirAll(target)
		case !entry.Type().IsRegular():
			return wording.New("recycle-holds-link", "path", source)
		case fsx.Exists(target), hardLink(source, target) == nil:
			return nil
		}
		return writer.Copy(source, target)
	})
}
