// Package marks stars, locks and tags conversations, and keeps their notes.
package marks

import (
	"context"
	"slices"
	"strings"
	"sync"

	"dsh-keeper/backend/internal/catalog"
	"dsh-keeper/backend/internal/change"
	"dsh-keeper/backend/internal/fsx"
	"dsh-keeper/backend/internal/jsonx"
	"dsh-keeper/backend/internal/store/label"
	"dsh-keeper/backend/internal/wording"
)

// Service sets the marks of one home.
type Service struct{ *change.Engine }

// Set applies favorite, unfavorite, lock or unlock. It waits for no change that is under way.
func (s *Service) Set(ctx context.Context, action string, ids []string) ([]change.Result, error) {
	mark, off := strings.CutPrefix(action, "un")
	write := map[string]func([]string, bool) error{"favorite": s.Catalog.MarkFiles.SetFavorite, "lock": s.Catalog.MarkFiles.SetLocked}[mark]
	if write == nil {
		return nil, wording.New("window-unknown-mark", "action", action)
	}
	return s.mark(ctx, action, ids, !off, func(known []string) error { return write(known, !off) })
}

// Label changes tags or the note at once, as Set does. The action only names the results.
func (s *Service) Label(ctx context.Context, action string, ids []string, edit label.Edit) ([]change.Result, error) {
	return s.mark(ctx, action, ids, false, func(known []string) error { return s.Catalog.MarkFiles.EditLabels(known, edit) })
}

// mark writes for the conversations that are there. A mark that protects also reaches one that is being deleted.
func (s *Service) mark(ctx context.Context, action string, ids []string, protects bool, write func(known []string) error) ([]change.Result, error) {
	view, err := s.Catalog.View(ctx)
	if err != nil {
		return nil, err
	}
	leaving := sync.OnceValue(s.BeingRemoved)
	known := slices.DeleteFunc(slices.Clone(ids), func(id string) bool { return view.Find(id) == nil && (!protects || !leaving()[id]) })
	if len(known) > 0 {
		if err = write(known); err == nil {
			s.Catalog.Invalidate()
			s.Hooks.Stored(ctx)
		}
	}
	// A delete reads the marks after it has moved a folder. So one that is in place after the write is safe.
	leaving = sync.OnceValue(s.BeingRemoved)
	present := sync.OnceValues(func() (*catalog.View, error) { return s.Catalog.Fresh(ctx) })
	items := jsonx.List(ids, func(id string) change.Result {
		item, c := &change.Item{ID: id, Action: action, Status: change.Done}, view.Find(id)
		if c != nil && !fsx.Exists(c.Dir) {
			// It may only have moved.
			if now, err := present(); err == nil {
				c = now.Find(id)
			}
		}
		switch {
		case c != nil && fsx.Exists(c.Dir):
			item.Title = c.Title
		case protects && leaving()[id]:
			item.Skip(wording.New("mark-late"))
		default:
			item.Skip(wording.New("not-found", "id", id))
		}
		return item.Result()
	})
	change.Log(s.User.Log, action, items, err)
	return items, err
}
