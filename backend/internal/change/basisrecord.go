package change

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"

	"dsh-keeper/backend/internal/catalog"
	"dsh-keeper/backend/internal/store/bin"
)

// Concerns say which changes since the preview stop an item. New content in what it takes away always does.
type Concerns struct {
	// Input is a new message or turn, and Files an edit of a ticked file.
	Input, Files bool
	// Marks stop it if they are new. NeedsMarks also stops it while they cannot be read, as going into the bin does.
	Marks      []Mark
	NeedsMarks bool
	// AnyPlace lets its conversation arrive in another folder than the previewed one.
	AnyPlace bool
}

// ChosenByRule are the Concerns of an archive that a threshold, a rule or advice chose, which all pass over favourites.
var ChosenByRule = &Concerns{Input: true, Marks: []Mark{MarkFavorite, MarkPinned}}

// record gives a newly planned item its Basis. It records what the plan was made from, even if the disk has changed since.
func (e *Engine) record(current *State, item *Item) {
	matters := cmp.Or(item.Concerns, &item.Traits.Concerns)
	basis := &Basis{Plan: digestOf(item), Worktree: item.Worktree, Notes: notesOf(item), Marks: map[Mark]map[string]bool{}}
	if step := item.retitle(); step != nil {
		basis.Title = step.Replaces
	}
	if c := item.Conversation; c != nil && matters.Input {
		for _, member := range c.Family() {
			for _, folder := range member.Folders() {
				basis.addLog(current, member.ID, folder)
			}
		}
	}
	if pack := item.pack(); pack != nil && pack.Kind == bin.Repair {
		for _, part := range pack.Parts {
			if dir := e.home.Join(part.Origin); basis.logIn(part.Origin) == nil {
				basis.addLog(current, part.ID, catalog.Inspect(e.home, dir, dir))
			}
		}
	}
	for _, mark := range matters.Marks {
		basis.Marks[mark] = marksOf(current, item, mark)
	}
	if matters.Files {
		basis.addFiles(item.Files)
		for path, hash := range basis.Files {
			basis.Files[path] = item.discreetly(path, hash)
		}
	}
	basis.addFolders(e.home, item, func(origin string) string { return e.home.Join(origin) })
	item.Basis = basis
}

// digestOf leaves out the destination and the ticks, which are chosen after the preview.
func digestOf(item *Item) string {
	told := []any{item.Action, cmp.Or(item.trimmed(), item.Entry), item.marker()}
	if len(item.arrivals()) > 0 && !item.Traits.Concerns.AnyPlace {
		told = append(told, item.arrivals()[0].Place)
	}
	text, _ := json.Marshal(told)
	return fmt.Sprintf("%.8x", sha256.Sum256(text))
}

// notesOf is not asked again during a run: a note that is written then stays among the marks.
func notesOf(item *Item) map[string]string {
	digests := map[string]string{}
	if pack := item.pack(); pack != nil {
		for _, member := range pack.Members {
			if member.Note != "" {
				digests[member.ID] = fmt.Sprintf("%.8x", sha256.Sum256([]byte(member.Note)))
			}
		}
	}
	return digests
}

func (b *Basis) addLog(current *State, id string, folder *catalog.Folder) {
	if folder.Log == "" {
		return
	}
	b.Logs = append(b.Logs, LogPosition{
		ID: id, Dir: current.Relative(folder.Dir), File: filepath.Base(folder.Log), Bytes: folder.Stamp.Size, path: folder.Log,
		// A clock that was set back leaves times in the future.
		Modified: min(folder.Stamp.Time().UnixMilli(), current.Now.UnixMilli()),
	})
}

func (b *Basis) logIn(dir string) *LogPosition {
	if at := slices.IndexFunc(b.Logs, func(log LogPosition) bool { return log.Dir == dir }); at >= 0 {
		return &b.Logs[at]
	}
	return nil
}

func (b *Basis) addFiles(files []*File) {
	b.Files, b.Unticked = map[string]string{}, map[string]string{}
	for _, file := range files {
		if file.Status == Planned {
			b.Files[file.Path] = file.Seen
		} else if file.Offered {
			b.Unticked[file.Path] = file.Seen
		}
	}
}

func kinOf(c *catalog.Conversation) []*catalog.Conversation { return append(c.Family(), c.Owners()...) }

// marksOf covers the kin for a star or a lock, which protects parents and subagents alike.
func marksOf(current *State, item *Item, mark Mark) map[string]bool {
	c, marks := item.Conversation, map[string]bool{}
	switch {
	case c != nil && mark == MarkUnarchived:
		marks[c.ID] = !c.Archived
	case c != nil && mark == MarkPinned:
		marks[c.ID] = c.Pinned
	case c != nil:
		for _, kin := range kinOf(c) {
			marks[kin.ID] = hasMark(current.Marks, mark, kin.ID)
		}
	case item.entryOf != "":
		marks[item.entryOf] = hasMark(current.Marks, mark, item.entryOf)
	}
	return marks
}
