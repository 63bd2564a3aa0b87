package fsx

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"dsh-keeper/backend/internal/wording"
)

// From streams a file, for WriteStream.
func From(path string) func(io.Writer) error {
	return func(out io.Writer) error {
		file, err := Open(path)
		if err != nil {
			return err
		}
		defer func() { _ = file.Close() }()
		_, err = io.Copy(out, file)
		return err
	}
}

// Copy copies a file's bytes and time. The copy is owner-only.
func (w Writer) Copy(from, to string) error {
	if err := w.WriteStream(to, From(from)); err != nil {
		return err
	}
	return w.SetTime(to, StampOf(from).Time())
}

// Publish copies a file into a user's project, where folders are not owner-only. A file that is there keeps its mode.
// It gives ErrChanged unless that file is as it was.
func (w Writer) Publish(from, to string, mode fs.FileMode, was Stamp) error {
	if err := w.mkdirAll(filepath.Dir(to), 0o777); err != nil {
		return err
	}
	return w.writeStream(to, mode, From(from), &was)
}

// Hash gives the SHA-256 of a plain file, or "" when nothing is there.
func Hash(path string) (string, error) {
	info, err := os.Lstat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return "", nil
	case err != nil:
		return "", err
	case !info.Mode().IsRegular():
		return "", wording.New("not-a-file", "path", path)
	}
	hash := sha256.New()
	err = From(path)(hash)
	return hex.EncodeToString(hash.Sum(nil)), err
}

// SameContent says whether both are plain files that hold the same bytes.
func SameContent(a, b string) bool {
	first, err := Hash(a)
	if err != nil || first == "" {
		return false
	}
	second, err := Hash(b)
	return err == nil && first == second
}

// CopyTree copies a file or a whole folder. It refuses a link.
func (w Writer) CopyTree(from, to string) error {
	return filepath.WalkDir(from, func(path string, entry fs.DirEntry, err error) error {
		target := to + path[len(from):]
		switch {
		case err != nil:
			return err
		case entry.IsDir():
			return w.MkdirAll(target)
		case !entry.Type().IsRegular():
			return wording.New("path-is-link", "path", path)
		}
		return w.Copy(path, target)
	})
}
