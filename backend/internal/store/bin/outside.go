package bin

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"dsh-keeper/backend/internal/dsh/layout"
	"dsh-keeper/backend/internal/fsx"
	"dsh-keeper/backend/internal/lazy"
	"dsh-keeper/backend/internal/wording"
)

var entryID = lazy.Regexp(`^[0-9a-f]{8}$`)

// OpenAnywhere reads the entry in a folder that the user named, or whose manifest they named. It verifies nothing.
func OpenAnywhere(path string) (*Entry, error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, err
	}
	dir := fsx.Resolve(path)
	if !info.IsDir() && filepath.Base(dir) == ManifestFile {
		dir = filepath.Dir(dir)
	}
	// Opening a pipe would never return.
	manifest, err := os.Lstat(filepath.Join(dir, ManifestFile))
	if os.IsPermission(err) {
		return nil, err
	}
	if err == nil && manifest.Mode().IsRegular() {
		if entry := Open(dir); entry != nil {
			return entry, entry.Err
		}
	}
	return nil, wording.New("entry-none-here", "path", path)
}

// Digest sums up what an entry holds and where that goes, whatever it is called and wherever it lies.
func (m Manifest) Digest() string {
	m.Entry, m.WaitUntil, m.Sent, m.Refusal = "", 0, false, nil
	text, _ := json.Marshal(m)
	return fmt.Sprintf("%x", sha256.Sum256(text))
}

// contents names what belongs to the entry at the top of its folder, the manifest aside.
func (e *Entry) contents() []string {
	var names []string
	for _, part := range e.Parts {
		names = append(names, part.Name)
	}
	for _, file := range e.ProjectFiles {
		if file.Name != "" {
			names = append(names, file.Name)
		}
	}
	if _, sealed := e.Files[RecordsFile]; sealed || fsx.Exists(filepath.Join(e.Dir, RecordsFile)) {
		names = append(names, RecordsFile)
	}
	return names
}

// VerifyShape is what Verify leaves out for Keeper's own entries: that the contents are plain files and folders, and
// that the checksums cover them and nothing else. It opens no file.
func (e *Entry) VerifyShape() error {
	unseen, named := maps.Clone(e.Files), map[string]bool{ManifestFile: true}
	for _, name := range e.contents() {
		if !filepath.IsLocal(name) || filepath.Base(name) != name || name == "." || fsx.IsClutter(name) || named[strings.ToLower(name)] {
			return wording.New("entry-unsound", "name", name)
		}
		named[strings.ToLower(name)] = true
		if top := filepath.Join(e.Dir, name); fsx.IsAbsent(top) {
			return wording.New("entry-incomplete", "path", top)
		}
	}
	err := e.walk(func(name string, info fs.FileInfo) error {
		sum, sealed := e.Files[name]
		delete(unseen, name)
		switch path := filepath.Join(e.Dir, name); {
		case info.IsDir() || fsx.IsClutter(name):
			return nil
		case !sealed:
			return wording.New("entry-extra", "path", path)
		case sum.Bytes != info.Size():
			return wording.New("entry-altered", "path", path)
		}
		return nil
	})
	for _, name := range slices.Sorted(maps.Keys(unseen)) {
		if err == nil && !fsx.IsClutter(name) {
			err = wording.New("entry-incomplete", "path", filepath.Join(e.Dir, name))
		}
	}
	return err
}

// walk visits the contents by their names in Files, and refuses a link or a special file.
func (e *Entry) walk(visit func(name string, info fs.FileInfo) error) error {
	for _, top := range e.contents() {
		err := filepath.WalkDir(filepath.Join(e.Dir, top), func(path string, entry fs.DirEntry, err error) error {
			if err != nil {
				return err
			}
			info, err := entry.Info()
			if err != nil {
				return err
			}
			if !info.IsDir() && !info.Mode().IsRegular() {
				return wording.New("entry-not-plain", "path", path)
			}
			name, _ := filepath.Rel(e.Dir, path)
			return visit(filepath.ToSlash(name), info)
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// LeaveOut forgets some project files, so that a copy of the entry lacks them.
func (e *Entry) LeaveOut(unwanted func(ProjectFile) bool) {
	e.ProjectFiles = slices.DeleteFunc(e.ProjectFiles, func(file ProjectFile) bool {
		if !unwanted(file) {
			return false
		}
		delete(e.Files, file.Name)
		return true
	})
}

// NameBeside gives the entry an id that none of these has, its own if that is free, and gives the name of its folder in
// the bin. Both follow from its content, so that a preview and its confirmation agree unless that has changed.
func (e *Entry) NameBeside(home layout.Home, others []*Entry) string {
	isTaken := func(id string) bool {
		return slices.ContainsFunc(others, func(other *Entry) bool { return other.Entry == id })
	}
	for digest, try := e.Digest(), 0; ; try++ {
		id := fmt.Sprintf("%.4x", sha256.Sum256(fmt.Append(nil, digest, try)))
		if name := folderName(e.Title, id); !isTaken(id) && !fsx.Exists(filepath.Join(Folder(home), name)) {
			if !entryID().MatchString(e.Entry) || isTaken(e.Entry) {
				e.Entry = id
			}
			return name
		}
	}
}

// CopyIn copies the entry into the bin, where it appears whole and verified or not at all. It is then that copy.
func (e *Entry) CopyIn(ctx context.Context, home layout.Home, name string) (err error) {
	copied := &Entry{Manifest: e.Manifest, Dir: StagingFolder(home)}
	copied.WaitUntil, copied.Sent, copied.Refusal = 0, false, nil
	if err := home.Writer.RemoveAll(copied.Dir); err != nil {
		return err
	}
	defer func() { err = cmp.Or(err, home.Writer.RemoveAll(StagingFolder(home))) }()
	err = e.walk(func(name string, info fs.FileInfo) error {
		if info.IsDir() {
			return home.Writer.MkdirAll(filepath.Join(copied.Dir, name))
		}
		return cmp.Or(ctx.Err(), home.Writer.Copy(filepath.Join(e.Dir, name), filepath.Join(copied.Dir, name)))
	})
	if err != nil {
		return err
	}
	if cmp.Or(copied.VerifyShape(), copied.Verify(ctx)) != nil {
		return cmp.Or(ctx.Err(), error(wording.New("file-changed-meanwhile", "path", e.Dir)))
	}
	if err = copied.Save(home.Writer); err == nil {
		err = home.Writer.Move(copied.Dir, filepath.Join(Folder(home), name))
	}
	if err == nil {
		e.Manifest, e.Dir = copied.Manifest, filepath.Join(Folder(home), name)
	}
	return err
}
