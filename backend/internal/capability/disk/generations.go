package disk

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"slices"
	"strconv"

	"dsh-keeper/backend/internal/catalog"
	"dsh-keeper/backend/internal/change"
	"dsh-keeper/backend/internal/dsh/sessionlog"
	"dsh-keeper/backend/internal/fsx"
	"dsh-keeper/backend/internal/jsonx"
	"dsh-keeper/backend/internal/store/backup"
	"dsh-keeper/backend/internal/store/bin"
	"dsh-keeper/backend/internal/wording"
)

// Older is what DSH left beside a conversation's log when it converted that.
type Older struct {
	ID    string  `json:"id"`
	Title *string `json:"title"`
	// Paths are the logs, the oldest first.
	Paths     []string `json:"paths"`
	Bytes     int64    `json:"bytes"`
	WrittenAt int64    `json:"writtenAt"`
	Workspace *string  `json:"workspace"`
	Cwd       *string  `json:"cwd"`
	IdleSince *int64   `json:"idleSince"`
	// Problem is Why as an English sentence: why a cleanup would leave them. A preview, which reads the logs, may find more.
	Problem *string         `json:"problem"`
	Why     *wording.Reason `json:"why"`
}

// OlderGenerations lists the conversations that have some, the largest first. It reads no log.
func (s *Service) OlderGenerations(ctx context.Context) ([]*Older, error) {
	current, err := s.CurrentState(ctx)
	if err != nil {
		return nil, err
	}
	all := make([]*Older, len(current.Conversations))
	err = fsx.OnAllCores(ctx, len(all), func(i int) {
		if c := current.Conversations[i]; c.Name.Format > 0 && c.Usage.Files > 1 {
			all[i] = olderOf(current, c)
		}
	})
	all = slices.DeleteFunc(all, func(older *Older) bool { return older == nil })
	slices.SortStableFunc(all, func(a, b *Older) int { return cmp.Compare(b.Bytes, a.Bytes) })
	return all, err
}

// olderOf is nil for a conversation that has none.
func olderOf(current *change.State, c *catalog.Conversation) *Older {
	older := &Older{ID: c.ID, Title: jsonx.OrNull(c.Title), Workspace: c.Root().WorkspaceTitle(), Cwd: jsonx.OrNull(c.Header.Cwd), IdleSince: jsonx.OrNull(c.IdleSince())}
	entries, _ := os.ReadDir(c.Dir)
	for _, entry := range entries {
		if name, isLog := sessionlog.ParseName(entry.Name()); isLog && name.Format < c.Name.Format && entry.Type().IsRegular() {
			path := filepath.Join(c.Dir, entry.Name())
			stamp := fsx.StampOf(path)
			older.Paths, older.Bytes, older.WrittenAt = append(older.Paths, path), older.Bytes+stamp.Size, max(older.WrittenAt, stamp.Time().UnixMilli())
		}
	}
	if older.Paths == nil {
		return nil
	}
	var fault error
	if c.Problem != nil {
		fault = wording.New("generation-needed").Because(c.Problem.Why)
	}
	older.Why = wording.Of(cmp.Or(current.GuardFavorite(c), current.GuardQuiet(c), fault, current.GuardPath(c.Log), guardDSHReads(current, c)))
	older.Problem = older.Why.Sentence()
	return older
}

// guardDSHReads goes by the conversation that was used last, because only a log shows which DSH is in use.
func guardDSHReads(current *change.State, c *catalog.Conversation) error {
	latest := slices.IndexFunc(current.Conversations, func(other *catalog.Conversation) bool { return other.Header.ID != "" && !other.OnlyCopy })
	if latest >= 0 && current.Conversations[latest].Format() < c.Format() {
		return wording.New("generation-older-dsh", "name", current.Conversations[latest].Label())
	}
	return nil
}

// GenerationsRequest removes the older generations of these conversations. With none it takes nothing.
type GenerationsRequest struct {
	change.Selection
	change.Destination
}

// Action implements change.Request.
func (GenerationsRequest) Action() string { return "clean-generations" }

// CleanGenerations declares the action. DSH 0.2 reads only the highest generation, and never goes back to another.
var CleanGenerations = change.Action{
	Request: &GenerationsRequest{}, Plan: change.Typed(planGenerations),
	Traits: change.Traits{Concerns: change.Concerns{Input: true, Marks: []change.Mark{change.MarkFavorite}}},
}

func planGenerations(ctx context.Context, current *change.State, request GenerationsRequest) ([]*change.Item, error) {
	items := current.Select(request.Action(), request.IDs, nil)
	return items, fsx.OnAllCores(ctx, len(items), func(i int) {
		item, c := items[i], items[i].Conversation
		if c == nil {
			return
		}
		older := olderOf(current, c)
		switch {
		case older == nil:
			item.Satisfy(wording.New("no-generations"))
		case older.Why != nil:
			item.Skip(older.Why)
		case !item.Refuse(guardSuperseded(ctx, current, c, older.Paths)):
			pack := current.ManifestOf(bin.Generations, c)
			pack.Parts = jsonx.List(older.Paths, func(path string) bin.Part { return bin.Part{Origin: current.Relative(path), ID: c.ID} })
			item.Set((*change.Pack)(pack), change.Dispose(request.Where()))
			item.Bytes, item.Holds = older.Bytes, []change.Hold{{ID: c.ID, Dir: current.Relative(c.Dir), Format: c.Format()}}
			item.Precondition = func() error {
				if fsx.StampOf(c.Log).Size < c.Stamp.Size {
					return wording.New("lapsed-written")
				}
				return nil
			}
		}
	})
}

// guardSuperseded reads them all, and refuses unless DSH would load the current log and that has every turn of the others.
func guardSuperseded(ctx context.Context, current *change.State, c *catalog.Conversation, older []string) error {
	now, err := backup.ReadLog(ctx, c.Log, current.Upgraded)
	if err != nil || !now.IsSound() {
		return wording.New("generation-needed").Because(cmp.Or(err, now.Fault))
	}
	for _, path := range older {
		was, err := backup.ReadLog(ctx, path, false)
		switch {
		case err != nil || !was.IsSound():
			return wording.New("generation-unread").Because(cmp.Or(err, was.Fault))
		case now.Lacks(was) > 0:
			return wording.New("generation-has-more", "path", path, "count", strconv.Itoa(now.Lacks(was)))
		}
	}
	return nil
}
