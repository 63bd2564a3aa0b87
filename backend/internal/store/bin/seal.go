package bin

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"dsh-keeper/backend/internal/dsh/sessionlog"
	"dsh-keeper/backend/internal/fsx"
	"dsh-keeper/backend/internal/wording"
)

// Seal forgets the parts that never arrived, and records a checksum for each file. The caller saves the entry.
func (e *Entry) Seal() error {
	e.Parts = slices.DeleteFunc(e.Parts, func(part Part) bool { return !fsx.Exists(e.Path(part)) })
	files := map[string]Checksum{}
	err := fs.WalkDir(os.DirFS(e.Dir), ".", func(name string, file fs.DirEntry, err error) error {
		if err == nil && !file.IsDir() && name != ManifestFile && !fsx.IsClutter(name) {
			files[name], err = checksum(filepath.Join(e.Dir, name))
		}
		return err
	})
	if err == nil {
		e.Files = files
	}
	return err
}

// Verify checks that every part is there, and that every file is as it was when the entry was sealed.
func (e *Entry) Verify(ctx context.Context) error {
	if e.Err != nil {
		return e.Err
	}
	for _, part := range e.Parts {
		if err := fsx.Confine(e.Dir, e.Path(part)); err != nil {
			return err
		}
		if !fsx.Exists(e.Path(part)) {
			return wording.New("entry-incomplete", "path", e.Path(part))
		}
	}
	for name, sealed := range e.Files {
		path := filepath.Join(e.Dir, name)
		if !filepath.IsLocal(name) {
			return wording.New("path-outside", "path", path, "root", e.Dir)
		}
		// An earlier release sealed these too.
		if fsx.IsClutter(name) {
			continue
		}
		now, err := checksum(path)
		switch {
		case errors.Is(err, fs.ErrNotExist):
			return wording.New("entry-incomplete", "path", path)
		case err != nil:
			return err
		case now != sealed:
			return wording.New("entry-altered", "path", path)
		case ctx.Err() != nil:
			return ctx.Err()
		}
	}
	return nil
}

func checksum(path string) (Checksum, error) {
	if info, err := os.Lstat(path); err != nil || !info.Mode().IsRegular() {
		return Checksum{}, err
	}
	return Sum(io.Discard, fsx.From(path))
}

// Sum gives the checksum of what fill writes to out.
func Sum(out io.Writer, fill func(io.Writer) error) (Checksum, error) {
	var size counter
	hash := sha256.New()
	err := fill(io.MultiWriter(out, hash, &size))
	return Checksum{Bytes: int64(size), SHA256: hex.EncodeToString(hash.Sum(nil))}, err
}

type counter int64

func (c *counter) Write(data []byte) (int, error) {
	*c += counter(len(data))
	return len(data), nil
}

// Placed is what a repair put in the home for the parts that it took out.
type Placed struct {
	Origin      string `json:"origin"`
	Fingerprint string `json:"fingerprint"`
}

// Fingerprint sums up a stray log, or the logs in a folder. It changes when the conversation goes on.
func Fingerprint(root string) string {
	hash := sha256.New()
	_ = filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() && (path == root || sessionlog.HasLogSuffix(entry.Name()) && filepath.Dir(path) == root) {
			_ = fsx.From(path)(hash)
		}
		return nil
	})
	return hex.EncodeToString(hash.Sum(nil))
}
