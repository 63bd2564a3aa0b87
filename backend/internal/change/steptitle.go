package change

import (
	"context"
	"time"

	"dsh-keeper/backend/internal/bridge"
	"dsh-keeper/backend/internal/catalog"
	"dsh-keeper/backend/internal/dsh/event"
	"dsh-keeper/backend/internal/dsh/layout"
	"dsh-keeper/backend/internal/dsh/projcache"
	"dsh-keeper/backend/internal/dsh/surface"
	"dsh-keeper/backend/internal/wording"
)

// Retitle adds a title of the user's to a conversation's log, and then to its cache record. Recovery does only the
// second: it must not write over a title that was given since.
type Retitle struct {
	ID    string `json:"id"`
	Dir   string `json:"dir"`
	Title string `json:"title"`
	// Replaces is the user's earlier title, and empty for one that DSH made.
	Replaces string `json:"-"`

	// written is what the log has, once that is the title.
	written projcache.Titled
}

func titled(folder *catalog.Folder, log *surface.Log) projcache.Titled {
	return projcache.Titled{Title: log.Title, CreatedAt: folder.Header.CreatedAt, Cwd: folder.Header.Cwd, IsSeeded: log.IsSeeded}
}

// isInLog tells recovery whether the step had begun.
func (t *Retitle) isInLog(home layout.Home) bool {
	folder, err := soundFolder(home, t.ID, t.Dir)
	if err != nil {
		return false
	}
	log, _, err := surface.Read(context.Background(), folder.Log)
	t.written = titled(folder, log)
	return err == nil && log.Title.Pinned && log.Title.Text == t.Title
}

// retitle comes after the last look for a cancel, because no event can be taken back. It gives the items that go on.
func (r *run) retitle(ctx context.Context, items []*Item) []*Item {
	for _, item := range items {
		if step := item.retitle(); step != nil && !r.resumed {
			if err := r.store.Retitle(ctx, step); err != nil {
				r.abandon(item, err)
			} else {
				item.Title = step.written.Title.Text
			}
		}
	}
	return withStatus(Planned, items)
}

func (t *Retitle) commit(r *run, _ *Item, edit *batchEdit) {
	if edit.cache.Titled[t.ID] = t.written; r.resumed {
		// A DSH that has started since shows the old title.
		edit.cache.Back = append(edit.cache.Back, t.ID)
	}
}

func (f fileStore) Retitle(ctx context.Context, t *Retitle) error {
	folder, err := soundFolder(f.home, t.ID, t.Dir)
	if err != nil {
		return err
	}
	log, end, err := surface.Read(ctx, folder.Log)
	if err != nil {
		return err
	}
	lines, err := log.Rename(t.Title, time.Now().UnixMilli())
	if err != nil {
		return err
	}
	t.written = titled(folder, log)
	return f.extend(ctx, folder, end, lines, wording.New("lapsed-written"))
}

func (b *bridgeStore) Retitle(ctx context.Context, t *Retitle) error {
	saved, err := b.client.Rename(ctx, t.ID, t.Title)
	if is[*bridge.UnavailableError](err) {
		return later(err)
	}
	t.written.Title = event.Title{Text: saved}
	return err
}
