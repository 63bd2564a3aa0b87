package change

import (
	"cmp"
	"maps"
	"slices"

	"dsh-keeper/backend/internal/fsx"
	"dsh-keeper/backend/internal/store/bin"
	"dsh-keeper/backend/internal/wording"
)

// The first release stored little or nothing of a Basis. For its items, the files' times tell what the user can have seen.

// firstBasis is what a queue of version 1 says of an item's conversation.
type firstBasis struct {
	LastPromptAt int64 `json:"lastPromptAt,omitempty"`
	Archived     *bool `json:"archived,omitempty"`
	LogBytes     int64 `json:"logBytes,omitempty"`
}

// isFirst says that the first release queued the item.
func (w Waiting) isFirst() bool { return w.Basis == nil || w.Basis.Plan == "" }

// guardUnproven refuses to destroy a project file of which the queue has no checksum, unless the log has all of its
// content. A time proves nothing: an older file may have been put in its place.
func (w Waiting) guardUnproven(item *Item) error {
	for _, file := range item.Files {
		if w.isFirst() && item.destination() == ToPermanent && file.Status == Planned && !file.asLogged {
			return wording.New("lapsed-unproven", "path", file.Path)
		}
	}
	return nil
}

// agreed gives the Basis on which a waiting item was queued. Item is its new plan.
func (w Waiting) agreed(item *Item, request Request) *Basis {
	if !w.isFirst() {
		return w.Basis
	}
	was := item.Basis.asOf(w.QueuedAt)
	for _, file := range item.Files {
		// An edited file starts unticked now, but may have been ticked then.
		if _, covered := item.Basis.Unticked[file.Path]; covered && writtenAfter(file.Path, w.QueuedAt) && !slices.Contains(cmp.Or(TicksOf(request), &Ticks{}).Untick, file.Path) {
			was.Files[file.Path] = ""
		}
	}
	if w.Basis == nil {
		return was
	}
	if len(was.Logs) > 0 && w.Basis.LogBytes > 0 {
		was.Logs[0].File, was.Logs[0].Bytes = item.Basis.Logs[0].File, w.Basis.LogBytes
	}
	if w.Basis.Archived != nil {
		was.Marks[MarkUnarchived] = map[string]bool{w.ID: !*w.Basis.Archived}
	}
	return was
}

// basisOfFirstJournal covers what an interrupted item takes away, which no star or lock protected when it began.
func (r *run) basisOfFirstJournal(item *Item) *Basis {
	scope, pack := &Basis{Marks: map[Mark]map[string]bool{}}, item.pack()
	if pack == nil {
		return scope
	}
	unmarked := map[string]bool{}
	for _, part := range pack.Parts {
		log, _ := LogPosition{ID: part.ID, Dir: part.Origin}.in(r.locate(item, part.Origin))
		if unmarked[part.ID] = false; log.path != "" {
			scope.Logs = append(scope.Logs, log)
		}
	}
	scope.addFolders(r.home, item, func(origin string) string { return r.locate(item, origin) })
	if pack.Kind != bin.Repair {
		scope.Marks[MarkFavorite], scope.Marks[MarkLocked] = unmarked, unmarked
	}
	return scope.asOf(pack.DeletedAt)
}

// asOf leaves out of the present what was written after a time.
func (b Basis) asOf(time int64) *Basis {
	b.Logs, b.Marks, b.Folders = slices.Clone(b.Logs), maps.Clone(b.Marks), maps.Clone(b.Folders)
	for i, log := range b.Logs {
		if b.Logs[i].Modified = time; writtenAfter(log.path, time) {
			b.Logs[i].File = ""
		}
	}
	maps.DeleteFunc(b.Folders, func(name, sum string) bool { return sum != logFolder && writtenAfter(b.paths[name], time) })
	b.Files = maps.Clone(b.Files)
	maps.DeleteFunc(b.Files, func(path, _ string) bool { return writtenAfter(path, time) })
	return &b
}

func writtenAfter(path string, time int64) bool { return fsx.Measure(path).Newest.UnixMilli() > time }
