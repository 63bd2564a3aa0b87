package usage

import (
	"context"
	"slices"
	"sync"

	"dsh-keeper/backend/internal/catalog"
	"dsh-keeper/backend/internal/change"
	"dsh-keeper/backend/internal/dsh/registry"
	"dsh-keeper/backend/internal/jsonx"
	"dsh-keeper/backend/internal/store/bin"
	"dsh-keeper/backend/internal/store/index"
	"dsh-keeper/backend/internal/wording"
)

// EnterFirst has a plan enter in the ledger the logs that it takes out of the home or the bin, before the first one leaves.
func (s *Service) EnterFirst(ctx context.Context, current *change.State, items []*change.Item) {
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
	return s.Ledger.Enter(ctx, among, s.Index.Peek(ctx, logs))
}

// EnterRead enters the bin, and the logs that the index has just read. The next report names any failure.
func (s *Service) EnterRead(ctx context.Context, among []*catalog.Conversation, records []*index.Record) {
	_ = s.enterBin(ctx)
	_ = s.Ledger.Enter(ctx, among, records)
}

// EnterArrived shows the ledger the logs that a change put in place, which may be older copies, before they grow.
func (s *Service) EnterArrived(ctx context.Context, items []*change.Item) {
	var ids []string
	for _, item := range items {
		for _, arrival := range change.StepOf[change.Arrivals](item) {
			if item.Status == change.Done && s.Ledger.has(arrival.ID) {
				ids = append(ids, arrival.ID)
			}
		}
	}
	if len(ids) == 0 {
		return
	}
	if view, err := s.Catalog.View(ctx); err == nil {
		// The change is done, and the next report tries again.
		_ = s.enterLogs(ctx, slices.DeleteFunc(jsonx.List(ids, view.Find), func(c *catalog.Conversation) bool { return c == nil }))
	}
}

// enterBin opens an account for each conversation in the bin that has none, as one deleted before there was a ledger.
func (s *Service) enterBin(ctx context.Context) error {
	l := s.Ledger
	// What cannot be listed cannot be purged either.
	entries, _ := s.Catalog.Bin()
	known, err := l.accounts()
	if err != nil {
		return err
	}
	for _, entry := range entries {
		if _, seen := l.binned.Load(entry.Dir); seen || entry.Kind != bin.Conversation {
			continue
		}
		among, logs := catalog.IndexedLogs(l.unentered(entry, known))
		records := s.Index.Peek(ctx, logs)
		if err := l.enter(ctx, among, records, entry.ID); err != nil {
			return err
		}
		if entry.Files != nil && !slices.Contains(records, nil) {
			l.binned.Store(entry.Dir, true)
		}
	}
	return nil
}

func (l *Ledger) unentered(entry *bin.Entry, known accounts) (among []*catalog.Conversation) {
	var workspace *registry.Workspace
	for _, member := range entry.Members {
		if member.ID == entry.ID && member.Place != nil {
			workspace = &registry.Workspace{Title: member.Place.Title, Path: member.Place.Path}
		}
	}
	for _, part := range entry.Parts {
		if _, entered := known[part.ID]; !entered && part.ID != "" {
			folder := catalog.Inspect(l.home, entry.Path(part), l.home.Join(part.Origin))
			among = append(among, &catalog.Conversation{ID: part.ID, Folder: folder, Workspace: workspace})
		}
	}
	return among
}
