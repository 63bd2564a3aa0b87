package rollback

import (
	"cmp"
	"path/filepath"

	"dsh-keeper/backend/internal/catalog"
	"dsh-keeper/backend/internal/change"
	"dsh-keeper/backend/internal/wording"
)

// How well a file can be brought back.
const (
	Exact       = "exact"
	Approximate = "approximate"
	Impossible  = "impossible"
)

// Whether someone else has changed a file since. Where that is ruled out, Conflict is empty.
const (
	Changed    = "changed"
	CannotTell = "cannot-tell"
)

// What a File is.
const (
	KindFile   = "file"
	KindLink   = "link"
	KindFolder = "folder"
)

const (
	maxDiffBytes = 2 << 20
	diffContext  = 3
)

// File is one file of a Rollback. Its Why lists every reason not to tick it.
type File struct {
	*change.File
	// Name is its path within the workspace, with forward slashes, or its whole path.
	Name     string
	Kind     string
	Fidelity string
	Conflict string
	// Merged says that changes which others made since stay in it.
	Merged bool
	// ChangedBy is the other conversation that changed it, if one is known to have.
	ChangedBy *catalog.Conversation
	Outside   bool
	// ByCommand says that a command which names it may have touched it.
	ByCommand bool
	// Already says that it is as the rollback would leave it, and so is not offered.
	Already bool
	// Removes says that there was no file at the point.
	Removes bool
	// Safe says that it starts ticked: its old text is known, it is free of conflict, no command may have touched it,
	// and it lies inside the workspace.
	Safe bool
	// Step is set for an offered file.
	Step change.FileStep

	// oldSum is the SHA-256 of what the first change found, unless that was empty.
	oldSum string
	// sides gives its text now and after the rollback.
	sides func() (texts [2]string, known bool)
}

func sidesOf(now, then Content) func() (texts [2]string, known bool) {
	return func() ([2]string, bool) {
		texts, why := textsToCompare(now, then)
		return texts, why == nil
	}
}

// effect says in a word what ticking it does.
func (f *File) effect() string {
	switch {
	case !f.Offered:
		return ""
	case f.Removes:
		return "remove"
	case f.Merged:
		return "merge"
	}
	return "restore"
}

func describe(current *change.State, c *catalog.Conversation, w *walk, writer *catalog.Conversation, risk commandRisk) *File {
	file := &File{
		File: &change.File{Path: w.path, Status: change.Skipped, Seen: w.now.sum, Source: w.steps[w.first].source()},
		Name: w.path, Kind: KindFile, Fidelity: Exact,
		Conflict:  map[verdict]string{cannotTell: CannotTell, changed: Changed}[w.verdict],
		ChangedBy: writer, Outside: true, Removes: w.at.absent,
	}
	root := filepath.Dir(w.path)
	if name, inside := within(realPath(c.Header.Cwd), w.path); inside {
		file.Name, file.Outside, root = filepath.ToSlash(name), false, c.RealCwd
	}
	data, err := w.target()
	if err = cmp.Or(w.now.err, refusePlace(current, c, file), err); err != nil {
		file.Fidelity, file.Why = Impossible, sentences(file.conflictReason(), wording.Of(err))
		return file
	}
	textOnly := w.textOnlyReason()
	if file.ByCommand = risk.namedBy != nil; w.at.doubt != nil || textOnly != nil || risk.unproven {
		file.Fidelity = Approximate
	}
	if file.Already = w.at.absent && w.now.absent || !w.at.absent && w.now.sum == sumOf(data); file.Already {
		file.Conflict, file.ChangedBy, file.Why = "", nil, wording.New("rollback-already")
		if file.Fidelity == Approximate || w.verdict != untouched && compare(w.at, w.steps[w.first].before) != same {
			file.Fidelity, file.Why = Approximate, wording.New("rollback-seems-already")
		}
		return file
	}
	file.Offered, file.Step = true, change.FileStep{Path: w.path, Root: root, Expect: w.now.sum}
	file.sides = func() (texts [2]string, known bool) {
		if texts[1] = data; w.now.load != nil {
			texts[0] = w.now.load()
		}
		return texts, true
	}
	if !w.at.absent {
		file.Step.Content = func() ([]byte, error) { return []byte(data), nil }
		if record := w.steps[w.first].record; record != nil {
			file.Step.Mode = record.Mode
		}
	}
	file.Why = sentences(file.conflictReason(), file.outsideReason(), risk.reason(), w.at.doubt, textOnly)
	file.Safe = file.Conflict == "" && w.at.doubt == nil && !file.ByCommand && !file.Outside
	return file
}

// textOnlyReason is for an edit that is taken back with no checksum of the old bytes. The log cannot show what DSH
// dropped as it saved the file.
func (w *walk) textOnlyReason() *wording.Reason {
	if first := w.steps[w.first]; w.at.doubt == nil && first.edit != nil && first.before.sum != w.at.sum {
		return wording.New("rollback-text-only")
	}
	return nil
}

// target gives the bytes to write, checked once more against what is known of them.
func (w *walk) target() (string, error) {
	s := w.steps[w.first]
	switch {
	case w.at.absent:
		return "", nil
	case w.at.load != nil:
		if data := w.at.load(); w.at.doubt != nil || sumOf(data) == w.at.sum {
			return data, nil
		}
		return "", wording.New("rollback-snapshot-gone")
	case s.record != nil && s.record.Skipped:
		return "", wording.New("rollback-over-limit")
	case s.record != nil && s.record.CallID != "":
		return "", wording.New("rollback-snapshot-gone")
	case s.edit != nil:
		return "", wording.New("rollback-not-found")
	}
	return "", wording.New("rollback-no-old-text")
}

// look gives what is at its path now, and notes that as Seen.
func (f *File) look(current *change.State, c *catalog.Conversation, root string) (now Content, err error) {
	if err = refusePlace(current, c, f); err == nil && !filepath.IsAbs(f.Path) {
		err = wording.New("rollback-foreign-path")
	} else if err == nil {
		now, f.Seen, err = Present(root, f.Path)
	}
	return now, err
}

func refusePlace(current *change.State, c *catalog.Conversation, file *File) error {
	if !file.Outside && c.RealCwd == "" {
		return wording.New("file-missing", "path", c.Header.Cwd)
	}
	for _, kept := range []string{current.Home.Sessions(), current.Home.Storages()} {
		if _, inside := within(realPath(kept), file.Path); inside {
			return wording.New("rollback-in-home")
		}
	}
	return nil
}

func (f *File) conflictReason() *wording.Reason {
	switch {
	case f.ChangedBy != nil:
		return wording.New("rollback-changed-by", "title", f.ChangedBy.Label())
	case f.Conflict == Changed:
		return wording.New("rollback-changed")
	case f.Conflict == CannotTell:
		return wording.New("rollback-cannot-tell")
	}
	return nil
}

func (f *File) outsideReason() *wording.Reason {
	if f.Outside {
		return wording.New("rollback-outside")
	}
	return nil
}

// sentences joins those reasons that are not nil. Only the last may have a cause of its own.
func sentences(reasons ...*wording.Reason) *wording.Reason {
	if len(reasons) == 0 {
		return nil
	}
	rest := sentences(reasons[1:]...)
	if reasons[0] == nil {
		return rest
	}
	first := *reasons[0]
	first.Cause = cmp.Or(rest, first.Cause)
	return &first
}

// Diff shows what the rollback does to the file: unified hunks with no file names, and a note on what lines cannot show.
// It has neither for a file that is not offered, is not text, or has over 2 MiB.
func (f *File) Diff() (diff string, note *wording.Reason) {
	if !f.Offered {
		return "", nil
	}
	sides, known := f.sides()
	if !known || max(len(sides[0]), len(sides[1])) > maxDiffBytes {
		return "", nil
	}
	diff, note, _ = unified(sides)
	return diff, note
}
