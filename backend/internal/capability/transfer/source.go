package transfer

import (
	"archive/zip"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"dsh-keeper/backend/internal/fsx"
	"dsh-keeper/backend/internal/wording"
)

// maxWrappers is how many folders unzipping and zipping again may have put around an export.
const maxWrappers = 3

// member is a file of an export, in a zip or unzipped.
type member struct {
	size     uint64
	modified time.Time
	open     func() (io.ReadCloser, error)
}

// lazyFile opens again after each close, because a plan outlives the call that made it.
type lazyFile struct {
	path string
	file *os.File
}

func (l *lazyFile) ReadAt(into []byte, offset int64) (_ int, err error) {
	if l.file == nil {
		if l.file, err = fsx.Open(l.path); err != nil {
			return 0, err
		}
	}
	return l.file.ReadAt(into, offset)
}

func (l *lazyFile) close() {
	_ = l.file.Close()
	l.file = nil
}

// list finds the members of a zip, or of an unzipped export that is named by its folder or by its index.
func (a *archive) list() error {
	switch info, err := os.Stat(a.path); {
	case err != nil:
		return err
	case info.IsDir():
		return a.listFolder(a.path)
	case !info.Mode().IsRegular():
		return wording.New("not-a-file", "path", a.path)
	case info.Name() == indexName:
		return a.listFolder(filepath.Dir(a.path))
	default:
		return a.listZip(info.Size())
	}
}

func (a *archive) add(name string, mode fs.FileMode, file *member) error {
	a.bytes += min(file.size, maxTotalBytes+1)
	switch {
	case !mode.IsRegular():
		return a.refuse("import-link", name)
	case len(a.members) >= maxMembers:
		return wording.New("import-too-many", "path", a.path, "limit", strconv.Itoa(maxMembers))
	case a.bytes > maxTotalBytes:
		return wording.New("file-too-large", "path", a.path, "limit", "64 GiB")
	case a.members[name] != nil:
		return a.refuse("import-repeated", name)
	}
	a.members[name] = file
	return nil
}

func (a *archive) listZip(size int64) error {
	reader, err := zip.NewReader(a, size)
	if err != nil {
		return a.damaged(err)
	}
	var roots []string
	for _, file := range reader.File {
		name := nameOf(file)
		if !fsx.IsPlain(name) {
			return a.refuse("import-escapes", strings.ToValidUTF8(file.Name, "?"))
		}
		if folder, base := path.Split(name); base == indexName && !fsx.IsClutter(name) && !strings.Contains("/"+folder, "/entries/") &&
			!strings.Contains("/"+folder, "/attachments/v1/") && (len(roots) == 0 || roots[0] != folder) {
			roots = append(roots, folder)
		}
	}
	if err := a.checkRoots(roots); err != nil {
		return err
	}
	for _, file := range reader.File {
		name, inside := strings.CutPrefix(nameOf(file), roots[0])
		if !inside || file.Mode().IsDir() || strings.HasSuffix(file.Name, `\`) {
			continue
		}
		if err := a.add(name, file.Mode(), &member{file.UncompressedSize64, file.Modified, file.Open}); err != nil {
			return err
		}
	}
	return nil
}

// nameOf evens out how programs spell a name: PowerShell has backslashes, tar starts with "./", and Explorer uses the
// system's code page, whose bytes are kept apart here but not decoded.
func nameOf(file *zip.File) string {
	name := file.Name
	if !utf8.ValidString(name) {
		letters := make([]rune, len(name))
		for i := range len(name) {
			// In a Chinese code page, the second byte of a character may be a backslash's.
			if letters[i] = rune(name[i]); name[i] == '\\' && strings.Contains(name, "/") {
				letters[i] = '_'
			}
		}
		name = string(letters)
	}
	return strings.TrimPrefix(strings.TrimSuffix(strings.ReplaceAll(name, `\`, "/"), "/"), "./")
}

func (a *archive) checkRoots(roots []string) error {
	switch len(roots) {
	case 0:
		return a.refuse("import-foreign", "")
	case 1:
		return nil
	}
	return a.refuse("import-several", "")
}

func (a *archive) listFolder(dir string) error {
	roots := rootsIn(dir)
	if err := a.checkRoots(roots); err != nil {
		return err
	}
	return fs.WalkDir(os.DirFS(roots[0]), ".", func(name string, entry fs.DirEntry, err error) error {
		// Unzipping into Downloads leaves an export among anything else.
		if top, _, _ := strings.Cut(name, "/"); top != "." && top != indexName && top != "entries" && top != "attachments" {
			if entry.IsDir() {
				return fs.SkipDir
			}
			return nil
		}
		var info fs.FileInfo
		if err == nil {
			info, err = entry.Info()
		}
		if err != nil || info.IsDir() {
			return err
		}
		open := func() (io.ReadCloser, error) { return fsx.Open(filepath.Join(roots[0], name)) }
		return a.add(name, info.Mode(), &member{uint64(info.Size()), info.ModTime(), open})
	})
}

// rootsIn gives the folders with an index that lie nearest to dir. It goes deeper only where there is one way to go.
func rootsIn(dir string) (roots []string) {
	level := []string{dir}
	for range maxWrappers + 1 {
		for _, folder := range level {
			if fsx.Exists(filepath.Join(folder, indexName)) {
				roots = append(roots, folder)
			}
		}
		if len(roots) > 0 || len(level) != 1 {
			break
		}
		parent := level[0]
		entries, _ := os.ReadDir(parent)
		level = nil
		for _, entry := range entries {
			if entry.IsDir() && !fsx.IsClutter(entry.Name()) {
				level = append(level, filepath.Join(parent, entry.Name()))
			}
		}
	}
	return roots
}

// findRenamed gives each missing attachment the file of its size in its own folder. Unzipping and zipping respell a
// name that is not ASCII, and the checksum still decides.
func (a *archive) findRenamed() {
	type place struct {
		folder string
		size   uint64
	}
	unlisted := map[place]*member{}
	for name, file := range a.members {
		if _, listed := a.index.Files[name]; !listed && !fsx.IsClutter(name) {
			unlisted[place{namedFolder().FindString(name), file.size}] = file
		}
	}
	for name, sum := range a.index.Files {
		if folder := namedFolder().FindString(name); folder != "" && a.members[name] == nil {
			a.members[name] = unlisted[place{folder, uint64(sum.Bytes)}]
		}
	}
}
