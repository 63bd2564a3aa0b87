package search

import (
	"context"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"dsh-keeper/backend/internal/catalog"
	"dsh-keeper/backend/internal/change"
	"dsh-keeper/backend/internal/dsh/sessionlog"
	"dsh-keeper/backend/internal/jsonx"
	"dsh-keeper/backend/internal/store/index"
	"dsh-keeper/backend/internal/wording"
)

// Service searches one home, and decides when its index is written.
type Service struct {
	*change.Engine
	Index *index.Index
	// inUse is set by search, usage and Serve. Until then, nothing is stored.
	inUse, serving atomic.Bool
	// Changed wakes KeepIndexed after its pause, and wanted at once.
	Changed, wanted catalog.Signal
	// searches has the function that cancels each search under way, by its ticket.
	searches sync.Map
}

// New lets the engine's catalog use the index too.
func New(engine *change.Engine) *Service {
	s := &Service{Engine: engine, Index: index.New(engine.Layout()), Changed: make(catalog.Signal, 1), wanted: make(catalog.Signal, 1)}
	engine.Catalog.UseIndex(s.summary)
	return s
}

// summary spares the catalog a log that the index has read, and lets one pass serve both.
func (s *Service) summary(ctx context.Context, folder *catalog.Folder) (sessionlog.Summary, bool) {
	return s.Index.Summary(ctx, folder.Indexed(), s.inUse.Load())
}

// reading skips long work only while Serve is there to do the rest.
func (s *Service) reading(noWait bool) index.Reading {
	return index.Reading{NoWait: noWait && s.serving.Load(), Progress: s.Catalog.Progress()}
}

func (s *Service) keepOnly(view *catalog.View) error {
	_, logs := catalog.IndexedLogs(view.Conversations)
	if err := s.Index.KeepOnly(logs); err != nil {
		return wording.New("index-not-cleared").Because(err)
	}
	return nil
}

// Consult lets read answer from the index, and says what the answer leaves out.
func (s *Service) Consult(ctx context.Context, workspace string, noWait bool, read catalog.IndexReader) (index.Coverage, error) {
	s.inUse.Store(true)
	view, err := s.Catalog.View(ctx)
	if err != nil {
		return index.Coverage{}, err
	}
	inWorkspace, err := view.InWorkspace(workspace)
	if err != nil {
		return index.Coverage{}, err
	}
	problems := jsonx.Reasons(s.keepOnly(view))
	found, err := read(view, inWorkspace, s.reading(noWait))
	if found.Pending > 0 {
		s.wanted.Raise()
	}
	found.Problems = slices.DeleteFunc(append(problems, found.Problems...), func(why *wording.Reason) bool { return why == nil })
	return found, err
}

// ForgetRemoved takes out of the index the logs that are gone. Any change may have finished an interrupted delete.
func (s *Service) ForgetRemoved(ctx context.Context, items []*change.Item) {
	if !s.Index.Exists() {
		return
	}
	// An archive moves no log, so the View that it was planned on still holds.
	view, err := s.Catalog.Last(), error(nil)
	if view == nil || slices.ContainsFunc(items, func(item *change.Item) bool { return !item.Traits.KeepsLogs }) {
		view, err = s.Catalog.View(context.WithoutCancel(ctx))
	}
	if err == nil {
		err = s.keepOnly(view)
	}
	for _, item := range items {
		if err != nil && item.Traits.Deletes && item.Status == change.Done && item.Why == nil {
			item.Why = wording.Of(err)
		}
	}
}

// KeepIndexed follows the home until ctx ends, and shows read what it has read. While nothing changes, it does nothing.
func (s *Service) KeepIndexed(ctx context.Context, pause time.Duration, read func(context.Context, []*catalog.Conversation, []*index.Record)) {
	s.inUse.Store(true)
	s.serving.Store(true)
	defer s.serving.Store(false)
	for {
		if view, err := s.Catalog.View(ctx); err == nil {
			// Windows does not remove a file that a scanner has open, and a deleted conversation's text must not stay.
			if s.keepOnly(view) != nil {
				s.Changed.Raise()
			}
			// Whoever asks the index is told what went wrong.
			among, logs := catalog.IndexedLogs(view.Conversations)
			records, _, _ := s.Index.Read(ctx, logs, s.reading(false), nil)
			read(ctx, among, records)
		}
		if !s.awaitWork(ctx, pause) {
			return
		}
	}
}

// awaitWork pauses first, because each update of a log that DSH keeps writing replaces that log's whole file.
func (s *Service) awaitWork(ctx context.Context, pause time.Duration) bool {
	var changed <-chan struct{}
	for paused := time.After(pause); ; changed = s.Changed {
		select {
		case <-paused:
		case <-changed:
			return true
		case <-s.wanted:
			return true
		case <-ctx.Done():
			return false
		}
	}
}
