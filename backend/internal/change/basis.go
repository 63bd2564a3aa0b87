package change

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"dsh-keeper/backend/internal/dsh/event"
	"dsh-keeper/backend/internal/dsh/sessionlog"
	"dsh-keeper/backend/internal/fsx"
	"dsh-keeper/backend/internal/wording"
)

// Basis is what the user saw of an item, as far as that matters to its action. The Engine records it with the plan.
// It goes into the preview's key, the queue and the journal, so its JSON is a stored format.
type Basis struct {
	// Plan sums up the action, and what else the user was told that is none of the fields below.
	Plan string `json:"plan,omitempty"`
	// Worktree is the git worktree that the user was warned of.
	Worktree string `json:"worktree,omitempty"`
	// Title is the user's own title that a rename replaces.
	Title string        `json:"title,omitempty"`
	Logs  []LogPosition `json:"logs,omitempty"`
	// Marks has each mark that would stop the item, and says by id whether it was there already.
	Marks map[Mark]map[string]bool `json:"marks,omitempty"`
	// Folders has a fingerprint of each thing that the item takes away, but for the Logs.
	Folders map[string]string `json:"folders,omitempty"`
	// Notes has a digest of each note that it takes away, by id.
	Notes map[string]string `json:"notes,omitempty"`
	// Files has the SHA-256 of each ticked project file. Unticked has those that may yet be ticked.
	Files    map[string]string `json:"files,omitempty"`
	Unticked map[string]string `json:"unticked,omitempty"`

	firstBasis

	// paths says where each of Folders lies now.
	paths map[string]string
}

// LogPosition is how far a log went.
type LogPosition struct {
	ID string `json:"id"`
	// Dir is relative to the home, and File is the log's name in it.
	Dir      string `json:"dir,omitempty"`
	File     string `json:"file,omitempty"`
	Bytes    int64  `json:"bytes,omitempty"`
	Modified int64  `json:"modified"`

	// path is where the log lies now, or empty if it is gone.
	path string
	// taken says that it is on its way to the bin, from when on it must not grow at all.
	taken bool
}

// Mark is a way in which the user says "keep this".
type Mark string

// The marks, in the order in which they are reported.
const (
	MarkFavorite   Mark = "favorite"
	MarkLocked     Mark = "locked"
	MarkUnarchived Mark = "unarchived"
	MarkPinned     Mark = "pinned"
)

// changedError says that an item is left whole because its Basis no longer holds.
type changedError struct{ why *wording.Reason }

func (c changedError) Error() string { return c.why.Error() }

func (c changedError) Unwrap() error { return c.why }

// verify is the one test of whether something that matters has changed since the user agreed to an item. If nothing
// has, the present becomes the item's Basis. What has only gone is no change, because nothing of it can be lost.
func (i *Item) verify(ctx context.Context, now *Basis) error {
	was := i.Basis
	why := i.newMark(now)
	if why == nil {
		why = cmp.Or(was.newInput(ctx, now), was.changedFile(now), was.newContent(now))
		if why == nil && now.Title != was.Title {
			why = wording.New("lapsed-renamed")
		}
		if why == nil && (now.Plan != was.Plan || now.Worktree != "" && now.Worktree != was.Worktree) {
			why = wording.New("lapsed-plan")
		}
		if why != nil && i.Queued == "" {
			why = errStale.New().Because(why)
		}
	}
	if why != nil {
		return changedError{why}
	}
	i.Basis = now
	return nil
}

func (i *Item) newMark(now *Basis) *wording.Reason {
	for _, mark := range []Mark{MarkFavorite, MarkLocked, MarkUnarchived, MarkPinned} {
		for _, id := range slices.Sorted(maps.Keys(now.Marks[mark])) {
			if now.Marks[mark][id] && !i.Basis.Marks[mark][id] {
				return i.markReason(mark, id)
			}
		}
	}
	return nil
}

func (i *Item) markReason(mark Mark, id string) *wording.Reason {
	switch {
	case mark == MarkUnarchived:
		return wording.New("lapsed-archived")
	case mark == MarkPinned:
		return wording.New("lapsed-pinned")
	case id == i.ID || i.Conversation == nil:
		return wording.New(string(mark))
	}
	name := id
	for _, kin := range kinOf(i.Conversation) {
		if kin.ID == id {
			name = kin.Label()
		}
	}
	return wording.New(string(mark)+"-kin", "name", name)
}

func (b *Basis) newInput(ctx context.Context, now *Basis) *wording.Reason {
	// A log that was not there is judged by when the others were last written.
	var unknown LogPosition
	for _, log := range b.Logs {
		unknown.Modified = max(unknown.Modified, log.Modified)
	}
	for _, log := range now.Logs {
		was := unknown
		if at := slices.IndexFunc(b.Logs, func(old LogPosition) bool { return old.ID == log.ID && old.Dir == log.Dir }); at >= 0 {
			was = b.Logs[at]
		}
		if log.path == "" || log.File == was.File && log.Bytes == was.Bytes {
			continue
		}
		if log.taken {
			return wording.New("lapsed-written")
		}
		if used, err := was.usedSince(ctx, log); used {
			return wording.New("lapsed-prompt")
		} else if err != nil {
			return wording.New("lapsed-written").Because(err)
		}
	}
	return nil
}

// usedSince looks for input or a turn. Growth alone proves nothing: DSH also writes as it loads or closes a log.
func (p LogPosition) usedSince(ctx context.Context, now LogPosition) (used bool, err error) {
	if now.File == p.File && now.Bytes > p.Bytes {
		whole := true
		end, err := sessionlog.Scan(ctx, now.path, sessionlog.Cursor{Offset: p.Bytes}, func(line []byte) error {
			kind := event.Type(line)
			whole = whole && fsx.IsJSON(line)
			used = used || whole && (kind == "turn/start" || event.AsksForWork(kind, line))
			return nil
		})
		if used || whole && err == nil && !end.Torn {
			return used, nil
		}
	}
	// It was moved, repaired or converted, so only the events' times can tell.
	summary, err := sessionlog.Summarize(ctx, now.path, sessionlog.Summary{})
	return summary.AskedAt > p.Modified, err
}

func (b *Basis) changedFile(now *Basis) *wording.Reason {
	for _, path := range slices.Sorted(maps.Keys(now.Files)) {
		if hash, seen := b.Files[path]; !seen || hash != now.Files[path] {
			return wording.New("file-changed-meanwhile", "path", path)
		}
	}
	// An edit makes a new plan untick a file, and the user agreed to all of the item or none.
	for _, path := range slices.Sorted(maps.Keys(b.Files)) {
		if _, ticked := now.Files[path]; !ticked && !fsx.IsAbsent(path) {
			return wording.New("file-changed-meanwhile", "path", path)
		}
	}
	return nil
}

func (b *Basis) newContent(now *Basis) *wording.Reason {
	for id, digest := range now.Notes {
		if digest != b.Notes[id] {
			return wording.New("lapsed-note")
		}
	}
	for _, name := range slices.Sorted(maps.Keys(now.Folders)) {
		if now.Folders[name] != b.Folders[name] {
			return wording.New("lapsed-content", "path", now.paths[name])
		}
	}
	return nil
}
