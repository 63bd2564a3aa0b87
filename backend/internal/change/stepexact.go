package change

import (
	"cmp"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"unicode/utf8"

	"dsh-keeper/backend/internal/fsx"
	"dsh-keeper/backend/internal/store/bin"
	"dsh-keeper/backend/internal/wording"
)

// What Look sees at a path is a file's SHA-256, SeenFolder, a link's SeenLink, or "" for nothing.
const (
	SeenFolder = "folder"
	linkPrefix = "link:"
)

// SeenLink is what Look sees of a link with this target.
func SeenLink(target string) string { return linkPrefix + target }

// LinkTarget is the opposite of SeenLink.
func LinkTarget(seen string) (target string, isLink bool) { return strings.CutPrefix(seen, linkPrefix) }

func isFile(seen string) bool {
	return seen != "" && seen != SeenFolder && !strings.HasPrefix(seen, linkPrefix)
}

// CheckName refuses a path that is not UTF-8. The journal and the bin would record another, and could not bring it back.
func CheckName(path string) error {
	if !utf8.ValidString(path) {
		return wording.New("rollback-not-unicode")
	}
	return nil
}

// Look says what is at a path below root, and follows no link. There is nothing below a file or link, and nothing under
// a name in another letter case. It refuses a path in a repository's own folder.
func Look(root, path string) (seen string, info fs.FileInfo, err error) {
	relative, err := filepath.Rel(root, path)
	if err != nil || relative == "." || !filepath.IsLocal(relative) {
		return "", nil, wording.New("path-outside", "path", path, "root", root)
	}
	names := strings.Split(relative, string(filepath.Separator))
	if slices.ContainsFunc(names, func(name string) bool { return strings.EqualFold(name, ".git") }) {
		return "", nil, wording.New("rollback-in-git")
	}
	if err := CheckName(path); err != nil {
		return "", nil, err
	}
	for _, name := range names {
		if info != nil && !info.IsDir() {
			return "", nil, nil
		}
		root = filepath.Join(root, name)
		if info, err = os.Lstat(root); errors.Is(err, fs.ErrNotExist) || err == nil && fsx.IsInOtherCase(root) {
			return "", nil, nil
		} else if err != nil {
			return "", nil, err
		}
	}
	switch {
	case info.IsDir():
		return SeenFolder, info, nil
	case info.Mode()&fs.ModeSymlink != 0:
		target, err := os.Readlink(path)
		return SeenLink(target), info, cmp.Or(err, CheckName(target))
	}
	seen, err = fsx.Hash(path)
	return seen, info, err
}

// look gives what the step's Expect is compared with.
func (f *FileStep) look() (string, error) {
	if !f.Exact {
		return fsx.Hash(f.Path)
	}
	seen, _, err := Look(f.Root, f.Path)
	return seen, err
}

// Empties says whether a folder holds nothing but what goes.
func Empties(folder string, goes func(path string) bool) bool {
	entries, err := os.ReadDir(folder)
	return err == nil && !slices.ContainsFunc(entries, func(entry fs.DirEntry) bool { return !goes(filepath.Join(folder, entry.Name())) })
}

// sort has what is there make way first, from the inside out, and then what is new arrive, from the outside in.
func (c FileChanges) sort() {
	const asPlanned, makesWay, arrives = 0, 1, 2
	phase := func(f *FileStep) int {
		switch {
		case !f.Exact:
			return asPlanned
		case f.Expect != "" && f.Becomes != SeenFolder:
			return makesWay
		}
		return arrives
	}
	slices.SortStableFunc(c, func(a, b FileStep) int {
		direction := [...]int{asPlanned: 0, makesWay: -1, arrives: 1}[phase(&a)]
		return cmp.Or(cmp.Compare(phase(&a), phase(&b)), direction*cmp.Compare(a.Path, b.Path))
	})
}

// keepOther copies a link as a file with its target, and a folder as an empty file, so that any bin can hold them.
func (f *FileStep) keepOther(writer fsx.Writer, copied string) (kind string, err error) {
	if seen, err := f.look(); err != nil || seen != f.Expect {
		return "", cmp.Or(err, f.changedMeanwhile())
	}
	if target, isLink := LinkTarget(f.Expect); isLink {
		return bin.WasLink, writer.WriteFile(copied, []byte(target))
	}
	return bin.WasFolder, writer.WriteFile(copied, nil)
}

func (f *FileStep) wanted(staged string) (string, error) {
	if f.Becomes != "" {
		return f.Becomes, nil
	}
	return fsx.Hash(staged)
}

func (f *FileStep) applyExact(writer fsx.Writer, staged string) (conflict bool, err error) {
	want, err := f.wanted(staged)
	if err == nil {
		err = f.replace(writer, f.Expect, want, staged, f.Mode)
	}
	if errors.Is(err, fsx.ErrChanged) {
		return true, nil
	}
	f.applied = err == nil
	return false, err
}

func (f *FileStep) revertExact(writer fsx.Writer, staged, kept string) error {
	left, err := f.wanted(staged)
	if err == nil {
		err = f.replace(writer, left, f.Expect, kept, f.oldMode)
	}
	if errors.Is(err, fsx.ErrChanged) {
		return f.changedMeanwhile()
	}
	return err
}

// replace turns one thing into another, and can be repeated. It gives fsx.ErrChanged if it finds a third.
func (f *FileStep) replace(writer fsx.Writer, from, to, copied string, mode fs.FileMode) error {
	was := fsx.StampOf(f.Path)
	now, info, err := Look(f.Root, f.Path)
	// Anything but a file's content is replaced in two steps, between which nothing is there.
	halfDone := now == "" && (!isFile(from) || !isFile(to))
	switch {
	case err != nil:
		return err
	case now == to:
	case now != from && !halfDone:
		return fsx.ErrChanged
	case now == SeenFolder && !fsx.IsEmpty(f.Path) && to != "":
		return fsx.ErrChanged
	case now == SeenFolder && !fsx.IsEmpty(f.Path):
		// What has come into the folder keeps it there.
		return nil
	case isFile(now) && isFile(to):
		err = f.overwrite(writer, copied, info.Mode(), was)
	default:
		if now != "" {
			err = writer.RemoveUnchanged(f.Path, was)
			f.changed = f.changed || err == nil
		}
		if err == nil && to != "" {
			err = f.create(writer, to, copied, mode)
		}
	}
	if err != nil || mode == 0 || !isFile(to) {
		return err
	}
	f.changed = f.changed || info != nil && info.Mode().Perm() != mode
	return f.setMode(writer, mode)
}

// setMode lets a drive that has no permissions, such as a FAT one, refuse.
func (f *FileStep) setMode(writer fsx.Writer, mode fs.FileMode) error {
	if err := writer.SetMode(f.Path, mode); !errors.Is(err, errors.ErrUnsupported) {
		return err
	}
	return nil
}

func (f *FileStep) overwrite(writer fsx.Writer, copied string, old fs.FileMode, was fsx.Stamp) (err error) {
	// Windows renames nothing over a read-only file.
	if runtime.GOOS == "windows" && old&0o200 == 0 {
		if err := writer.SetMode(f.Path, old|0o222); err != nil {
			return err
		}
		defer func() { err = cmp.Or(err, writer.SetMode(f.Path, old)) }()
	}
	err = writer.Publish(copied, f.Path, 0, was)
	f.changed = f.changed || err == nil
	return err
}

func (f *FileStep) create(writer fsx.Writer, to, copied string, mode fs.FileMode) error {
	if err := fsx.Confine(f.Root, f.Path); err != nil {
		return err
	}
	// A folder may be there in another letter case, held by something that stays.
	if info, err := os.Lstat(f.Path); err == nil && (to != SeenFolder || !info.IsDir()) {
		return fsx.ErrChanged
	}
	f.madeFolders = append(f.madeFolders, missingFolders(f.Path)...)
	var err error
	if target, isLink := LinkTarget(to); isLink {
		err = writer.PublishLink(target, f.Path)
	} else if to == SeenFolder {
		err = writer.PublishFolder(f.Path)
	} else {
		err = writer.Publish(copied, f.Path, cmp.Or(mode, usualFileMode), fsx.Stamp{})
	}
	f.changed = f.changed || err == nil
	return err
}

// setFolderModes comes last, because a read-only folder takes no file. Going back, it sets the modes that they had.
func (c FileChanges) setFolderModes(writer fsx.Writer, back bool) error {
	for i := range slices.Backward(c) {
		f := &c[i]
		is, mode := f.Becomes, f.Mode
		if back {
			is, mode = f.Expect, f.oldMode
		}
		if is != SeenFolder || mode == 0 || !back && !f.applied {
			continue
		}
		if now, _ := f.look(); now == SeenFolder {
			if err := f.setMode(writer, mode); err != nil {
				return err
			}
		}
	}
	return nil
}

// StepBack gives the step that brings back what an entry kept of a project file, and what that is. It expects what is there now.
func StepBack(entry *bin.Entry, file bin.ProjectFile) (step FileStep, kept string, err error) {
	step = FileStep{Path: file.Path, Root: file.Root, Mode: file.Mode, Exact: file.Was != ""}
	if err := fsx.Confine(file.Root, file.Path); err != nil && !step.Exact {
		return step, "", err
	}
	if step.Expect, err = step.look(); err != nil || file.Name == "" {
		return step, "", err
	}
	copied := entry.CopyOf(file)
	if kept, err = fsx.Hash(copied); kept == "" || fsx.Confine(entry.Dir, copied) != nil {
		return step, "", cmp.Or(err, error(wording.New("entry-incomplete", "path", copied)))
	}
	switch file.Was {
	case bin.WasFolder:
		step.Becomes = SeenFolder
	case bin.WasLink:
		var target []byte
		target, err = fsx.ReadFile(copied)
		step.Becomes = SeenLink(string(target))
	default:
		// An entry from a folder is read from its verified copy, which is made later.
		step.Stream = func(out io.Writer) error { return fsx.From(entry.CopyOf(file))(out) }
	}
	return step, cmp.Or(step.Becomes, kept), err
}
