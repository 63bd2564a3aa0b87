package catalog

import (
	"cmp"
	"io/fs"
	"path/filepath"
	"strconv"
	"strings"

	"dsh-keeper/backend/internal/dsh/layout"
	"dsh-keeper/backend/internal/dsh/sessionlog"
	"dsh-keeper/backend/internal/fsx"
	"dsh-keeper/backend/internal/store/snapshot"
	"dsh-keeper/backend/internal/wording"
)

// Folder is what a conversation's folder shows without reading any event.
type Folder struct {
	Dir string
	// Log is the generation that DSH reads, or empty when the folder has none. With OnlyCopy, it is one of LogCopies.
	Log    string
	Name   sessionlog.Name
	Stamp  fsx.Stamp
	Header sessionlog.Header
	Usage  fsx.Usage
	// LogCopies are logs under names that DSH passes over. OnlyCopy says that the folder has no other.
	LogCopies []string
	OnlyCopy  bool
	// HasSnapshots says that there is a history-file folder.
	HasSnapshots bool
	// Fault is the first thing found wrong.
	Fault *sessionlog.Fault

	headerFault *sessionlog.Fault
	// lastFrame is nil unless it was read with the header.
	lastFrame *sessionlog.Ending
}

// Inspect looks at a folder as DSH would if it lay at place.
func Inspect(home layout.Home, dir, place string) *Folder {
	return inspect(home, filepath.Clean(dir), place, nil, false)
}

func inspect(home layout.Home, dir, place string, earlier *Folder, withEnd bool) *Folder {
	folder := &Folder{Dir: dir}
	opened, entries, err := fsx.OpenDir(dir)
	if err != nil {
		if fsx.Exists(dir) {
			folder.Fault = &sessionlog.Fault{Why: wording.Of(err), Unreadable: true}
		}
		return folder
	}
	defer opened.Close()
	var compressed, plain bool
	for _, info := range entries {
		folder.count(info)
		if name, isLog := sessionlog.ParseName(info.Name()); isLog && !info.IsDir() {
			compressed, plain = compressed || name.Compressed, plain || !name.Compressed
			if folder.Log == "" || name.Beats(folder.Name) {
				folder.Log, folder.Name, folder.Stamp = fsx.Child(dir, info.Name()), name, fsx.StampFrom(info)
			}
		} else {
			folder.noteCopy(info)
		}
	}
	if folder.Log == "" {
		folder.adoptCopy()
	}
	if folder.Log == "" {
		return folder
	}
	if earlier != nil && earlier.Log == folder.Log && earlier.Stamp == folder.Stamp && earlier.headerFault == nil {
		folder.Header, folder.lastFrame = earlier.Header, earlier.lastFrame
	} else {
		folder.readLog(opened, withEnd)
	}
	folder.Fault = folder.judge(home, place, compressed && plain)
	return folder
}

func (f *Folder) readLog(dir fsx.Dir, withEnd bool) {
	file, err := dir.Open(f.Log)
	if err != nil {
		f.headerFault = &sessionlog.Fault{Why: wording.Of(err), Unreadable: true}
		return
	}
	defer func() { _ = file.Close() }()
	if f.Header, f.headerFault = sessionlog.HeaderIn(f.Log, file); withEnd && f.headerFault == nil && !f.TooNew() {
		f.lastFrame = sessionlog.LastFrame(file)
	}
}

func (f *Folder) count(info fs.FileInfo) {
	if info.IsDir() {
		f.Usage.CountTree(filepath.Join(f.Dir, info.Name()))
	} else {
		f.Usage.Count(info)
	}
	f.HasSnapshots = f.HasSnapshots || info.Name() == snapshot.FolderName && !info.Mode().IsRegular()
}

func (f *Folder) judge(home layout.Home, place string, bothEncodings bool) *sessionlog.Fault {
	fault := func(stopsDSH bool, kind wording.Kind, values ...string) *sessionlog.Fault {
		return &sessionlog.Fault{Why: kind.New(append(values, "path", f.Log)...), StopsDSH: stopsDSH}
	}
	switch {
	case f.TooNew():
		return fault(false, "log-too-new", "version", strconv.Itoa(f.Format()))
	case f.OnlyCopy && (f.headerFault == nil || !f.headerFault.Unreadable):
		return fault(false, sessionlog.ErrOnlyCopy)
	case bothEncodings:
		return fault(true, sessionlog.ErrBothEncodings)
	case f.headerFault != nil:
		return f.headerFault
	case f.Header.Version != f.Name.Format:
		return fault(true, sessionlog.ErrWrongVersion, "version", strconv.Itoa(f.Header.Version))
	case !home.IsSessionFolder(place, f.Header.Cwd, f.Header.ID):
		return fault(true, sessionlog.ErrMisplaced, "expected", home.SessionFolder(f.Header.Cwd, f.Header.ID))
	}
	return nil
}

// ID is the header's, or else the one that the folder is named for.
func (f *Folder) ID() string { return cmp.Or(f.Header.ID, layout.DecodeSegment(filepath.Base(f.Dir))) }

// Format is the log's format.
func (f *Folder) Format() int { return max(f.Name.Format, f.Header.Version) }

// TooNew says that a later DSH wrote the log, in a format that Keeper does not know.
func (f *Folder) TooNew() bool { return f.Format() > sessionlog.NewestFormat }

// IsTombstone recognises the name that the session-manager plugin gives a log which it is about to delete.
func IsTombstone(name string) bool { return strings.Contains(name, ".sm-delete-") }

// IsLogLike says whether a file of this name may be a log, a copy of one, or one that is being written.
func IsLogLike(name string) bool {
	name = strings.ToLower(name)
	return !IsTombstone(name) && !fsx.IsClutter(name) && (strings.Contains(name, ".jsonl") || strings.Contains(name, ".zst"))
}

// MayHoldLog says whether anything in or below path could be a log, under whatever name, or cannot be looked at.
func MayHoldLog(path string) bool {
	found := false
	_ = filepath.WalkDir(path, func(inside string, entry fs.DirEntry, err error) error {
		if err != nil || fsx.IsLinkMode(entry.Type()) {
			found = true
			return fs.SkipAll
		}
		if entry.IsDir() && entry.Name() == snapshot.FolderName && inside != path {
			return fs.SkipDir
		}
		found = found || !entry.IsDir() && IsLogLike(entry.Name())
		return nil
	})
	return found
}
