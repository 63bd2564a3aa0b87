package bin

import (
	"io/fs"
	"path/filepath"
	"slices"
	"strconv"

	"dsh-keeper/backend/internal/fsx"
)

// ProjectFile is one of the user's files that a change took away, replaced or made.
type ProjectFile struct {
	// Name is its copy's in the entry, and empty when the change made the file.
	Name string `json:"name,omitempty"`
	// Path is absolute. Root is the folder below which no link may lead to it.
	Path string      `json:"path"`
	Root string      `json:"root"`
	Mode fs.FileMode `json:"mode,omitempty"`
	// Left is the SHA-256 of what the change left at Path, and empty when it left nothing.
	Left string `json:"left,omitempty"`
	// Was says what was at Path, for a change that also covers links, folders and modes. Left may then be a link or folder.
	Was string `json:"was,omitempty"`
}

// The values of ProjectFile.Was. A link's copy holds its target, and a folder's is empty.
const (
	WasNothing = "nothing"
	WasFile    = "file"
	WasLink    = "link"
	WasFolder  = "folder"
)

// CopyName names an entry's copy of a project file, so that a person can tell which it is.
func CopyName(index int, path string) string {
	name := []rune(filepath.Base(path))
	return "f" + strconv.Itoa(index+1) + "-" + string(name[max(0, len(name)-maxTitleRunes):])
}

// CopyOf is where a project file's copy lies.
func (e *Entry) CopyOf(file ProjectFile) string { return filepath.Join(e.Dir, file.Name) }

// Trim ends a restore. The parts are in the home again, moved or as copies, and so are the project files at these paths.
// An entry that holds other project files stays, with those alone. It can be repeated.
func (e *Entry) Trim(writer fsx.Writer, restored []string, asCopies bool) error {
	var kept []ProjectFile
	for _, file := range e.ProjectFiles {
		switch back := slices.Contains(restored, file.Path); {
		case !back && fsx.Exists(e.CopyOf(file)):
			kept = append(kept, file)
		case file.Name != "" && filepath.IsLocal(file.Name):
			if err := writer.Remove(e.CopyOf(file)); err != nil {
				return err
			}
		}
	}
	if len(kept) == 0 && asCopies {
		return Destroy(writer, e.Dir)
	}
	if len(kept) == 0 {
		return RemoveEmptied(writer, e.Dir)
	}
	for _, part := range e.Parts {
		if asCopies && fsx.Confine(e.Dir, e.Path(part)) == nil {
			if err := writer.RemoveAll(e.Path(part)); err != nil {
				return err
			}
		}
	}
	if err := writer.Remove(filepath.Join(e.Dir, RecordsFile)); err != nil {
		return err
	}
	if e.Kind == Conversation {
		e.Kind = Files
	}
	e.ProjectFiles, e.Members, e.Sent, e.Refusal = kept, nil, false, nil
	if err := e.Seal(); err != nil {
		return err
	}
	return e.Save(writer)
}
