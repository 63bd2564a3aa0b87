package keeper

import (
	"context"
	"sync"

	"dsh-keeper/backend/internal/catalog"
	"dsh-keeper/backend/internal/change"
	"dsh-keeper/backend/internal/store/bin"
	"dsh-keeper/backend/internal/wording"
)

// keepingUsage has every plan enter in the ledger the logs that it takes out of the home, before the first one leaves.
func (s *Service) keepingUsage(planners map[string]change.Planner) map[string]change.Planner {
	for action, planner := range planners {
		planners[action] = func(ctx context.Context, scene *change.Scene, request change.Request) ([]*change.Item, error) {
			items, err := planner(ctx, scene, request)
			s.enterFirst(ctx, scene, items)
			return items, err
		}
	}
	return planners
}

func (s *Service) enterFirst(ctx context.Context, scene *change.Scene, items []*change.Item) {
	var leaving []*catalog.Conversation
	enter := sync.OnceValue(func() error {
		among, logs := catalog.IndexedLogs(leaving)
		return s.index.ledger.Enter(context.WithoutCancel(ctx), among, s.index.Peek(context.WithoutCancel(ctx), logs))
	})
	for _, item := range items {
		pack := item.Steps.Pack
		if pack == nil || pack.Kind != bin.Conversation && pack.Kind != bin.Repair || scene.Find(pack.ID) == nil {
			continue
		}
		leaving = append(leaving, scene.Find(pack.ID).Family()...)
		note := item.Steps.Note
		item.Steps.Note = func() error {
			// A full disk must not stop the delete that would free it.
			if err := enter(); err != nil {
				item.Why = wording.New("ledger-not-kept").Because(err)
			}
			if note == nil {
				return nil
			}
			return note()
		}
	}
}
