package keeper

import (
	"context"

	"dsh-keeper/backend/internal/change"
	"dsh-keeper/backend/internal/part/state"
	"dsh-keeper/backend/internal/wording"
)

// SetFavorite stars conversations or takes their stars away.
func (s *Service) SetFavorite(ctx context.Context, ids []string, favorite bool) ([]Item, error) {
	action := map[bool]string{true: "favorite", false: "unfavorite"}[favorite]
	return s.mark(ctx, action, ids, func(found []string) error { return state.SetFavorite(s.home, found, favorite) })
}

// SetLocked locks conversations against deletion, or unlocks them.
func (s *Service) SetLocked(ctx context.Context, ids []string, locked bool) ([]Item, error) {
	action := map[bool]string{true: "lock", false: "unlock"}[locked]
	return s.mark(ctx, action, ids, func(found []string) error { return state.SetLocked(s.home, found, locked) })
}

func (s *Service) mark(ctx context.Context, action string, ids []string, write func(found []string) error) ([]Item, error) {
	view, err := s.catalog.View(ctx)
	if err != nil {
		return nil, err
	}
	var found []string
	items := each(ids, func(id string) Item {
		item := &change.Item{ID: id, Action: action, Status: StatusDone}
		if c := view.Find(id); c != nil {
			item.Title, found = c.Title, append(found, id)
		} else {
			item.Skip(wording.New("not-found", "id", id))
		}
		return itemOf(item)
	})
	if len(found) > 0 {
		err = s.store(ctx, func() error { return write(found) })
	}
	logChange(action, items, err)
	return items, err
}
