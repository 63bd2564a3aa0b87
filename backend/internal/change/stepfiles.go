package change

import (
	"cmp"
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"slices"

	"dsh-keeper/backend/internal/fsx"
	"dsh-keeper/backend/internal/store/bin"
	"dsh-keeper/backend/internal/wording"
)

const usualFileMode = 0o644

// FileChanges change project files, all of them or none.
type FileChanges []FileStep

// AddFiles extends the item's FileChanges.
func (i *Item) AddFiles(files ...FileStep) { i.Set(append(i.fileChanges(), files...)) }

// FileStep gives a project file other content, or takes it away. What was there is first kept in the item's entry.
type FileStep struct {
	Path string `json:"path"`
	// Root is the folder below which no link may lead to Path.
	Root string `json:"root"`
	// Expect is the SHA-256 that the file must still have, or empty where there must be none.
	Expect string `json:"expect,omitempty"`
	// Content gives the new bytes, or else Stream does. With neither, the file is taken away.
	Content func() ([]byte, error) `json:"-"`
	Stream  func(io.Writer) error  `json:"-"`
	// Exact says that the path may be or become a link or folder, and that the letter case of its name counts.
	// Expect is then what Look sees, and Becomes is set for a new link or folder.
	Exact   bool   `json:"exact,omitempty"`
	Becomes string `json:"becomes,omitempty"`
	// Mode is for a file that does not exist now. One that does keeps its own, unless the step is Exact.
	Mode fs.FileMode `json:"mode,omitempty"`
	// MovedTo is an earlier step's path, which must have this file's bytes before it is taken away.
	MovedTo string `json:"movedTo,omitempty"`
	// Was is the path by which its entry knows a restored file, if its folder has been relinked since.
	Was string `json:"was,omitempty"`
	// Since is the time that a rewind goes back to. A folder that the file leaves empty goes too, if the conversation made
	// it since then or, with 0, at all.
	Since int64 `json:"since,omitempty"`

	// changed says that this run changed the file, and oldMode is the mode that it had.
	changed bool
	oldMode fs.FileMode
	// madeFolders are those that this run made for it.
	madeFolders []string
	// applied says that the file is as the step asks.
	applied bool
}

func (f *FileStep) fill() func(io.Writer) error {
	if f.Content == nil {
		return f.Stream
	}
	return func(out io.Writer) error {
		content, err := f.Content()
		if err == nil {
			_, err = out.Write(content)
		}
		return err
	}
}

func (f *FileStep) changedMeanwhile() error {
	return wording.New("file-changed-meanwhile", "path", f.Path)
}

// prepare copies what each file is and what it will be. The project is not touched.
func (c FileChanges) prepare(_ context.Context, r *run, item *Item) error {
	at := r.stageOf(item)
	for i := range c {
		file := &c[i]
		if err := fsx.Confine(file.Root, file.Path); err != nil && !file.Exact {
			return err
		}
		if fill := file.fill(); fill != nil {
			if err := r.home.Writer.WriteStream(at.newFile(i), fill); err != nil {
				return err
			}
		}
		kept := bin.ProjectFile{Path: file.Path, Root: file.Root}
		var err error
		if kept.Was, err = file.keepOld(r.home.Writer, at.oldFile(i)); err != nil {
			return err
		}
		if file.Expect != "" {
			kept.Name, kept.Mode = bin.CopyName(i, file.Path), file.oldMode
		}
		if !file.Exact {
			kept.Was = ""
		}
		if kept.Left, err = file.wanted(at.newFile(i)); err != nil {
			return err
		}
		if item.pack() != nil {
			item.pack().ProjectFiles = append(item.pack().ProjectFiles, kept)
		}
	}
	return nil
}

// keepOld copies what is at the path, and says what that is.
func (f *FileStep) keepOld(writer fsx.Writer, copied string) (was string, err error) {
	if f.Expect == "" {
		return bin.WasNothing, nil
	}
	info, err := os.Lstat(f.Path)
	if err != nil {
		return "", err
	}
	if f.oldMode = info.Mode().Perm(); !isFile(f.Expect) {
		return f.keepOther(writer, copied)
	}
	if err := writer.Copy(f.Path, copied); err != nil {
		return "", err
	}
	if sum, err := fsx.Hash(copied); err != nil || sum != f.Expect {
		return "", cmp.Or(err, f.changedMeanwhile())
	}
	return bin.WasFile, nil
}

// oldCopy is where a file's old bytes lie once the item has begun.
func (r *run) oldCopy(item *Item, i int) string {
	if item.pack() == nil {
		return r.stageOf(item).oldFile(i)
	}
	return r.entries.opened[item.Entry].CopyOf(bin.ProjectFile{Name: bin.CopyName(i, item.fileChanges()[i].Path)})
}

func (r *run) keepOldCopy(item *Item, i int) error {
	staged, kept := r.stageOf(item).oldFile(i), r.oldCopy(item, i)
	if fsx.IsAbsent(staged) || fsx.Exists(kept) {
		return nil
	}
	return r.home.Writer.Move(staged, kept)
}

func (FileChanges) do(_ context.Context, r *run, item *Item) error {
	// An Append changes the files itself, while DSH has the conversation paused.
	if item.marker() != nil {
		return nil
	}
	err := r.applyFiles(item)
	if err == nil {
		r.removeEmptied(item)
	}
	return err
}

// applyFiles passes over, after a crash, a file that the user has changed since, or whose project has gone.
func (r *run) applyFiles(item *Item) error {
	at := r.stageOf(item)
	for i := range item.fileChanges() {
		if err := r.keepOldCopy(item, i); err != nil {
			return err
		}
		file := &item.fileChanges()[i]
		if r.resumed && fsx.IsAbsent(file.Root) {
			item.Why = wording.New("file-missing", "path", file.Root)
			continue
		}
		conflict, err := file.apply(r.home.Writer, at.newFile(i))
		switch {
		case err != nil:
			return err
		case conflict && !r.resumed:
			return file.changedMeanwhile()
		case conflict:
			item.Why = wording.Of(file.changedMeanwhile())
		}
	}
	return item.fileChanges().setFolderModes(r.home.Writer, false)
}

func (f *FileStep) apply(writer fsx.Writer, staged string) (conflict bool, err error) {
	if f.Exact {
		return f.applyExact(writer, staged)
	}
	was := fsx.StampOf(f.Path)
	now, nowErr := fsx.Hash(f.Path)
	want, wantErr := fsx.Hash(staged)
	if err := errors.Join(fsx.Confine(f.Root, f.Path), nowErr, wantErr); err != nil {
		return false, err
	}
	if f.applied = now == want; f.applied || now != f.Expect {
		return !f.applied, nil
	}
	if f.MovedTo != "" {
		if arrived, err := fsx.Hash(f.MovedTo); err != nil || arrived != f.Expect {
			return true, err
		}
	}
	f.madeFolders = missingFolders(f.Path)
	if err = put(writer, staged, f.Path, f.Mode, was); errors.Is(err, fsx.ErrChanged) {
		return true, nil
	}
	f.changed, f.applied = err == nil, err == nil
	return false, err
}

// put makes a project file the same as a copy, which may be absent, unless the file has been saved since it was hashed.
func put(writer fsx.Writer, copied, path string, mode fs.FileMode, was fsx.Stamp) error {
	if fsx.IsAbsent(copied) {
		return writer.RemoveUnchanged(path, was)
	}
	return writer.Publish(copied, path, cmp.Or(mode, usualFileMode), was)
}

// undo restores the last file first, and can be repeated. One that cannot go back stops no other,
// except the copy of a moved file, which may be the only one.
func (c FileChanges) undo(r *run, item *Item) (failure error) {
	needed := map[string]bool{}
	for i, file := range slices.Backward(c) {
		if needed[file.Path] {
			continue
		}
		if err := r.revertFile(item, i); err != nil {
			failure, needed[file.MovedTo] = cmp.Or(failure, err), true
		}
	}
	return cmp.Or(failure, c.setFolderModes(r.home.Writer, true))
}

func (r *run) revertFile(item *Item, i int) error {
	at, file, kept := r.stageOf(item), &item.fileChanges()[i], r.oldCopy(item, i)
	if file.changed && file.Exact {
		if err := file.revertExact(r.home.Writer, at.newFile(i), kept); err != nil {
			return err
		}
		file.changed = false
	}
	if file.changed {
		was := fsx.StampOf(file.Path)
		now, _ := fsx.Hash(file.Path)
		if want, _ := fsx.Hash(at.newFile(i)); now != want {
			return file.changedMeanwhile()
		}
		if err := put(r.home.Writer, kept, file.Path, file.oldMode, was); err != nil {
			return err
		}
		file.changed = false
	}
	for _, folder := range file.madeFolders {
		if fsx.IsEmpty(folder) {
			_ = r.home.Writer.Remove(folder)
		}
	}
	if fsx.Exists(kept) && !fsx.Exists(at.oldFile(i)) {
		return r.home.Writer.Move(kept, at.oldFile(i))
	}
	return nil
}

func (i *Item) appliedFiles() (paths []string) {
	for _, file := range i.fileChanges() {
		if file.applied {
			paths = append(paths, cmp.Or(file.Was, file.Path))
		}
	}
	return paths
}
