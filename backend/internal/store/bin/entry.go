package bin

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"github.com/google/uuid"

	"dsh-keeper/backend/internal/dsh/layout"
	"dsh-keeper/backend/internal/dsh/projcache"
	"dsh-keeper/backend/internal/fsx"
	"dsh-keeper/backend/internal/wording"
)

const (
	maxTitleRunes = 40
	purgePrefix   = ".purge-"
)

// Entry is one folder in the bin.
type Entry struct {
	Manifest
	Dir string
	// Err says why the manifest cannot be used. Such an entry can only be purged.
	Err error
}

// Folder is the bin itself.
func Folder(home layout.Home) string { return home.Keeper("bin") }

// StagingFolder is where an entry is assembled before it enters the bin.
func StagingFolder(home layout.Home) string { return home.Keeper("import.tmp") }

// NewName makes an entry's id, and a folder name by which the user can recognise it in the system's bin.
func NewName(title string) (id, folder string) {
	id = uuid.NewString()[:8]
	return id, folderName(title, id)
}

func folderName(title, id string) string {
	// Dots go too: a leading one hides the folder, and Windows takes "NUL.txt 1a2b" for a device.
	words := strings.FieldsFunc(title, func(r rune) bool {
		return !unicode.IsGraphic(r) || unicode.IsSpace(r) || strings.ContainsRune(`<>:"/\|?*.`, r)
	})
	short := []rune(strings.Join(words, " "))
	return strings.TrimSpace(strings.TrimSpace(string(short[:min(len(short), maxTitleRunes)])) + " " + id)
}

// Draft starts an entry. The manifest is written first, so that no part ever lacks one.
func Draft(writer fsx.Writer, dir string, manifest Manifest, records []projcache.Copy) (*Entry, error) {
	entry := &Entry{Manifest: manifest.Labelled(), Dir: dir}
	var err error
	if len(records) > 0 {
		err = writer.WriteJSON(filepath.Join(dir, RecordsFile), records)
	}
	if err == nil {
		err = entry.Save(writer)
	}
	if err != nil {
		_ = RemoveEmptied(writer, dir)
		return nil, err
	}
	return entry, nil
}

// Open reads an entry. It returns nil for a folder that has no manifest, which is no entry.
func Open(dir string) *Entry {
	entry, path := &Entry{Dir: dir}, filepath.Join(dir, ManifestFile)
	text, err := fsx.ReadVersioned(path, formatVersion, &entry.Manifest)
	if text == nil && err == nil {
		return nil
	}
	if err == nil && (entry.Format != formatName || entry.Entry == "") {
		err = wording.New("entry-foreign", "path", path)
	}
	if err != nil {
		entry.Manifest, entry.Err = Manifest{Entry: filepath.Base(dir)}, err
	}
	return entry
}

// Save writes the manifest.
func (e *Entry) Save(writer fsx.Writer) error {
	return writer.WriteJSON(filepath.Join(e.Dir, ManifestFile), e.Manifest)
}

// Path is where a part lies.
func (e *Entry) Path(part Part) string { return filepath.Join(e.Dir, part.Name) }

// Records gives the cache records that the entry holds.
func (e *Entry) Records() ([]projcache.Copy, error) {
	var records []projcache.Copy
	_, err := fsx.ReadJSON(filepath.Join(e.Dir, RecordsFile), &records)
	return records, err
}

// Usage is what the entry holds, its manifest aside.
func (e *Entry) Usage() fsx.Usage {
	if e.Files == nil {
		return fsx.Measure(e.Dir)
	}
	usage := fsx.Usage{Files: len(e.Files)}
	counted := map[Checksum]bool{}
	for _, file := range e.Files {
		if !counted[file] {
			usage.Bytes += file.Bytes
		}
		// The names of one attachment are hard links.
		counted[file] = e.Kind == Attachments
	}
	return usage
}

// IsEmptyDraft says that it is not sealed, and that no part or project file has been moved into it.
func (e *Entry) IsEmptyDraft() bool {
	return e.Err == nil && e.Files == nil &&
		!slices.ContainsFunc(e.Parts, func(part Part) bool { return fsx.Exists(e.Path(part)) }) &&
		!slices.ContainsFunc(e.ProjectFiles, func(file ProjectFile) bool { return file.Name != "" && fsx.Exists(e.CopyOf(file)) })
}

// RemoveEmptied removes an entry whose parts are elsewhere. It removes only Keeper's own files, whatever else is there.
func RemoveEmptied(writer fsx.Writer, dir string) error {
	for _, name := range []string{RecordsFile, ManifestFile} {
		if err := writer.Remove(filepath.Join(dir, name)); err != nil {
			return err
		}
	}
	left, err := os.ReadDir(dir)
	if err != nil || slices.ContainsFunc(left, func(entry fs.DirEntry) bool { return !fsx.IsClutter(entry.Name()) }) {
		return nil
	}
	return writer.RemoveAll(dir)
}

// Destroy removes an entry for good.
func Destroy(writer fsx.Writer, dir string) error {
	renamed, err := RenameForRemoval(writer, dir)
	if err != nil {
		return err
	}
	return writer.RemoveAll(renamed)
}

// RenameForRemoval renames an entry that is about to be removed, so that half an entry is never offered for a restore.
func RenameForRemoval(writer fsx.Writer, dir string) (renamed string, err error) {
	id, _ := NewName("")
	renamed = filepath.Join(filepath.Dir(dir), purgePrefix+id)
	return renamed, writer.Move(dir, renamed)
}

// FinishDestroying removes what an interrupted Destroy left.
func FinishDestroying(home layout.Home) error {
	names, err := os.ReadDir(Folder(home))
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	for _, name := range names {
		if strings.HasPrefix(name.Name(), purgePrefix) {
			err = errors.Join(err, home.Writer.RemoveAll(filepath.Join(Folder(home), name.Name())))
		}
	}
	return err
}
