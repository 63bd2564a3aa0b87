package keeper

import (
	"context"
	"slices"
	"sync"

	"dsh-keeper/backend/internal/catalog"
	"dsh-keeper/backend/internal/change"
	"dsh-keeper/backend/internal/store/bin"
	"dsh-keeper/backend/internal/wording"
)

// enterFirst has a plan enter in the ledger the logs that it takes out of the home or the bin, before the first one leaves.
func (s *Service) enterFirst(ctx context.Context, current *change.State, items []*change.Item) {
	var leaving []*catalog.Conversation
	enterLeaving := sync.OnceValue(func() error { return s.enterLogs(context.WithoutCancel(ctx), leaving) })
	enterBin := sync.OnceValue(func() error { return s.enterBin(context.WithoutCancel(ctx)) })
	for _, item := range items {
		enter := enterLeaving
		switch pack := change.StepOf[*change.Pack](item); {
		case item.Traits.TakesEntry:
			enter = enterBin
		case pack == nil || pack.Kind != bin.Conversation && pack.Kind != bin.Repair || current.Find(pack.ID) == nil:
			continue
		default:
			leaving = append(leaving, current.Find(pack.ID).Family()...)
		}
		note := item.Before
		item.Before = func() error {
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

func (s *Service) enterLogs(ctx context.Context, conversations []*catalog.Conversation) error {
	among, logs := catalog.IndexedLogs(conversations)
	return s.index.ledger.Enter(ctx, among, s.index.Peek(ctx, logs))
}

func (s *Service) enterBin(ctx context.Context) error {
	// What cannot be listed cannot be purged either.
	entries, _ := s.catalog.Bin()
	return s.index.ledger.EnterBin(ctx, s.index.Index, entries)
}

// enterArrived shows the ledger the logs that a change put in place, which may be older copies, before they grow.
func (s *Service) enterArrived(ctx context.Context, items []*change.Item) {
	var ids []string
	for _, item := range items {
		for _, arrival := range change.StepOf[change.Arrivals](item) {
			if item.Status == change.Done && s.index.ledger.Has(arrival.ID) {
				ids = append(ids, arrival.ID)
			}
		}
	}
	if len(ids) == 0 {
		return
	}
	if view, err := s.catalog.View(ctx); err == nil {
		// The change is done, and the next report tries again.
		_ = s.enterLogs(ctx, slices.DeleteFunc(each(ids, view.Find), func(c *catalog.Conversation) bool { return c == nil }))
	}
}
