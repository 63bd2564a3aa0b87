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

// concerns is what may refuse an item, beside new content in what it takes away.
type concerns struct {
	input, files bool
	marks        []Mark
}

// concernsOf is the one place that says what matters to each action.
func concernsOf(item *Item, request Request) concerns {
	switch item.Action {
	case Delete:
		return concerns{input: true, files: true, marks: []Mark{markFavorite, markLocked, markUnarchived, markPinned}}
	case CleanSnapshots:
		return concerns{input: true, marks: []Mark{markFavorite}}
	case Purge, SendOn:
		return concerns{marks: []Mark{markFavorite, markLocked}}
	case Move:
		return concerns{input: true, files: true, marks: []Mark{markLocked}}
	case RewindAction, Repair:
		return concerns{input: true, files: true}
	case Unarchive, Attach, Relink, Restore, Import:
		return concerns{}
	}
	// A favourite may be archived by name, but a threshold, a rule or advice passes over it.
	if request.IdleMs > 0 || request.Action != item.Action {
		return concerns{input: true, marks: []Mark{markFavorite, markPinned}}
	}
	return concerns{input: true, marks: []Mark{markPinned}}
}

// record gives a newly planned item its Basis. That is what the plan was made from, which the disk may have left behind.
func (e *Engine) record(scene *Scene, request Request, item *Item) {
	matters := concernsOf(item, request)
	basis := &Basis{Plan: sumUp(item), Worktree: item.Forfeits, Marks: map[Mark]map[string]bool{}}
	if c := item.Conversation; c != nil && matters.input {
		for _, member := range c.Family() {
			for _, folder := range member.Folders() {
				basis.addLog(scene, member.ID, folder)
			}
		}
	}
	if pack := item.Steps.Pack; pack != nil && pack.Kind == bin.Repair {
		for _, part := range pack.Parts {
			if dir := e.home.Join(part.Origin); basis.logIn(part.Origin) == nil {
				basis.addLog(scene, part.ID, catalog.Inspect(e.home, dir, dir))
			}
		}
	}
	for _, mark := range matters.marks {
		basis.Marks[mark] = marksOf(scene, item, mark)
	}
	if matters.files {
		basis.addFiles(item.Files)
	}
	basis.addFolders(e.home, item, func(origin string) string { return e.home.Join(origin) })
	item.Basis = basis
}

// sumUp leaves out the destination and the ticks, which are chosen after the preview.
func sumUp(item *Item) string {
	steps := &item.Steps
	told := []any{item.Action, cmp.Or(steps.Sheds, steps.Entry), steps.Append}
	// A restore goes to wherever its folder is by then.
	if len(steps.Arrivals) > 0 && item.Action != Restore {
		told = append(told, steps.Arrivals[0].Place)
	}
	text, _ := json.Marshal(told)
	return fmt.Sprintf("%.8x", sha256.Sum256(text))
}

func (b *Basis) addLog(scene *Scene, id string, folder *catalog.Folder) {
	if folder.Log == "" {
		return
	}
	b.Logs = append(b.Logs, LogPosition{
		ID: id, Dir: scene.Relative(folder.Dir), File: filepath.Base(folder.Log), Bytes: folder.Stamp.Size, path: folder.Log,
		// A clock that was set back leaves times in the future.
		Modified: min(folder.Stamp.Time().UnixMilli(), scene.Now.UnixMilli()),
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

// marksOf covers the kin for a star or a lock, whose protection runs both ways.
func marksOf(scene *Scene, item *Item, mark Mark) map[string]bool {
	c, marks := item.Conversation, map[string]bool{}
	switch {
	case c != nil && mark == markUnarchived:
		marks[c.ID] = !c.Archived
	case c != nil && mark == markPinned:
		marks[c.ID] = c.Pinned
	case c != nil:
		for _, kin := range kinOf(c) {
			marks[kin.ID] = hasMark(scene.Marks, mark, kin.ID)
		}
	case item.entryOf != "":
		marks[item.entryOf] = hasMark(scene.Marks, mark, item.entryOf)
	}
	return marks
}
