package rollback

import (
	"bytes"
	"cmp"
	"path/filepath"
	"slices"

	"dsh-keeper/backend/internal/change"
	"dsh-keeper/backend/internal/dsh/moves"
	"dsh-keeper/backend/internal/fsx"
	"dsh-keeper/backend/internal/store/checkpoint"
	"dsh-keeper/backend/internal/wording"
)

// origins tells where the files that are new to checkpoints came from. A command may have moved one there from a place
// that checkpoints do not hold, and removing it would then take the only copy.
type origins struct {
	// made are the paths that the spans so far brought, and unheld the spans that removed a file or folder of the
	// user's which no checkpoint holds.
	made   map[string]bool
	unheld map[*span]bool
	// held are the sums of the user's files that a rewind brings back, packed those of what the unheld spans made, such
	// as an archive, and renamed those of the held files under new names.
	held, packed, renamed map[string]bool
}

func (o *origins) note(s *span, c checkpoint.Change) {
	switch path, was := moves.Join(s.Cwd, c.Path), c.Before.Kind; {
	case was == checkpoint.Absent:
		o.made[path] = true
	case c.After.Kind != checkpoint.Absent || o.made[path]:
	case was == checkpoint.Large, was == checkpoint.Unreadable, was == checkpoint.Excluded && !checkpoint.IsGenerated(c.Before.Name):
		o.unheld[s] = true
	}
}

func (k *checkpoints) mayBeOnlyCopy(t *trail) bool {
	first, o := t.revisions[0], &k.origins
	if first.span == nil || first.span.Only != nil || first.after.Kind == checkpoint.Folder {
		return false
	}
	if o.held == nil {
		k.findHeld()
	}
	switch {
	case o.held[first.after.Sum]:
		return false
	case o.packed[first.after.Sum], first.after.isUnread() && o.unheld[first.span]:
		return true
	}
	// A file keeps its time of creation when it is moved within a drive.
	born := fsx.CreationTime(t.path)
	at := born.UnixMilli()
	if born.IsZero() || at+change.ClockTick >= first.from || first.after.Size == 0 ||
		slices.ContainsFunc(k.taken, func(s *span) bool { return s.From <= at+change.ClockTick && at <= s.End }) {
		return false
	}
	if o.renamed == nil {
		k.findRenamed()
	}
	return !o.renamed[first.after.Sum]
}

func (k *checkpoints) findHeld() {
	o := &k.origins
	o.held, o.packed = map[string]bool{}, map[string]bool{}
	for _, t := range k.trails {
		isNew := t.revisions[0].before.Kind == checkpoint.Absent
		for _, r := range t.revisions {
			if !isNew && r.before.Sum != "" {
				o.held[r.before.Sum] = true
			} else if isNew && o.unheld[r.span] && r.before.Kind == checkpoint.Absent && r.after.Sum != "" {
				o.packed[r.after.Sum] = true
			}
		}
	}
}

// findRenamed reads contents, to find the files that one command both renamed and edited.
func (k *checkpoints) findRenamed() {
	k.origins.renamed = map[string]bool{}
	trails, removed := k.sorted(), map[*span]*removedFiles{}
	for _, t := range trails {
		first := t.revisions[0]
		if first.span == nil || first.before.Kind != checkpoint.Absent || first.after.Sum == "" {
			continue
		}
		if removed[first.span] == nil {
			removed[first.span] = removedIn(trails, first.span)
		}
		if k.origins.held[first.after.Sum] || removed[first.span].mayBe(t) {
			for _, r := range t.revisions {
				k.origins.renamed[r.after.Sum] = r.after.Sum != ""
			}
		}
	}
}

// keepRenamed unticks the removal of a file's new name while its old one does not come back. It says whether it did.
func (r *Rollback) keepRenamed(ticked map[string]*File) (unticked bool) {
	staying := map[string]*File{}
	for _, file := range r.Files {
		if file.oldSum != "" && !file.Already && ticked[file.Path] == nil {
			staying[file.oldSum] = file
		}
	}
	for _, file := range r.Files {
		if old := staying[file.Seen]; old != nil && file.Removes && file.Safe {
			file.Safe, file.Why, unticked = false, sentences(wording.New("checkpoint-holds-old", "path", old.Name), file.Why), true
		}
	}
	return unticked
}

// removedFiles are the user's own that a conversation removed. A file that it then made may be one of them, moved.
type removedFiles struct {
	names, sums map[string]bool
	// unread are the contents whose lines are not in lines yet.
	unread []Content
	lines  map[string]bool
}

// removedIn gives those of one span or, with nil, of all.
func removedIn(trails []*trail, only *span) *removedFiles {
	files := &removedFiles{names: map[string]bool{}, sums: map[string]bool{}, lines: map[string]bool{}}
	for _, t := range trails {
		if first := t.revisions[0]; first.span != nil && first.before.Kind == checkpoint.Absent {
			continue
		}
		for _, r := range t.revisions {
			if r.span != nil && cmp.Or(only, r.span) == r.span && r.before.Sum != "" && r.after.Kind == checkpoint.Absent {
				files.names[filepath.Base(t.path)], files.sums[r.before.Sum], files.unread = true, r.before.Size > 0, append(files.unread, r.before)
			}
		}
	}
	return files
}

// mayBe says that a new file has the name or the bytes of one of them, or mostly lines of theirs.
func (files *removedFiles) mayBe(t *trail) bool {
	first := t.revisions[0]
	if len(files.sums) == 0 || first.after.Kind == checkpoint.Folder {
		return false
	}
	if files.names[filepath.Base(t.path)] || files.sums[first.after.Sum] {
		return true
	}
	for _, content := range files.unread {
		data, _ := content.Bytes()
		for _, line := range linesOf(data) {
			files.lines[line] = true
		}
	}
	files.unread = nil
	data, err := first.after.Bytes()
	lines := linesOf(data)
	total := len(lines)
	return err != nil || total > 0 && 2*len(slices.DeleteFunc(lines, func(line string) bool { return files.lines[line] })) <= total
}

func linesOf(data []byte) (lines []string) {
	for line := range bytes.Lines(data) {
		if line = bytes.TrimSpace(line); len(line) > 0 {
			lines = append(lines, string(line))
		}
	}
	return lines
}
