package catalog

import (
	"io/fs"
	"path/filepath"

	"dsh-keeper/backend/internal/dsh/sessionlog"
	"dsh-keeper/backend/internal/fsx"
)

// noteCopy takes a file that DSH passes over, if it is a log under another name.
func (f *Folder) noteCopy(info fs.FileInfo) {
	if _, isCopy := sessionlog.ParseCopyName(info.Name()); isCopy && info.Mode().IsRegular() && !IsTombstone(info.Name()) {
		// A plugin may keep lines of its own under such a name.
		if path := filepath.Join(f.Dir, info.Name()); sessionlog.MayBeLog(path) {
			f.LogCopies = append(f.LogCopies, path)
		}
	}
}

// adoptCopy lets the largest copy of the latest format stand in for a log that is gone.
func (f *Folder) adoptCopy() {
	for _, path := range f.LogCopies {
		name, _ := sessionlog.ParseCopyName(filepath.Base(path))
		if stamp := fsx.StampOf(path); f.Log == "" || name.Format > f.Name.Format || name.Format == f.Name.Format && stamp.Size > f.Stamp.Size {
			f.Log, f.Name, f.Stamp, f.OnlyCopy = path, name, stamp, true
		}
	}
}
