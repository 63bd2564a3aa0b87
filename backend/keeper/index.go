package keeper

import (
	"context"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"dsh-keeper/backend/internal/capability/usage"
	"dsh-keeper/backend/internal/catalog"
	"dsh-keeper/backend/internal/change"
	"dsh-keeper/backend/internal/dsh/layout"
	"dsh-keeper/backend/internal/dsh/sessionlog"
	"dsh-keeper/backend/internal/store/index"
	"dsh-keeper/backend/internal/wording"
)

// indexer is the index, and what decides when it is written.
type indexer struct {
	*index.Index
	ledger   *usage.Ledger
	progress atomic.Pointer[Progress]
	// inUse is set by search, usage and Serve. Until then, nothing is stored.
	inUse, serving atomic.Bool
	// changed wakes the background work after its pause, and wanted at once.
	changed, wanted chan struct{}
	// searches has the function that cancels each search under way, by its ticket.
	searches sync.Map
}

func newIndexer(home layout.Home) *indexer {
	return &indexer{Index: index.New(home), ledger: usage.NewLedger(home), changed: make(chan struct{}, 1), wanted: make(chan struct{}, 1)}
}

// Coverage says what a search or a usage report leaves out.
type Coverage struct {
	// Pending counts the logs that the index has yet to read, of all the Logs. It is 0 unless the request was hasty.
	Pending int `json:"pending"`
	Logs    int `json:"logs"`
	// Problems name the files that could not be read.
	Problems []*Reason `json:"problems"`
}

// summary spares the catalog a log that the index has read, and lets one pass serve both.
func (x *indexer) summary(ctx context.Context, folder *catalog.Folder) (sessionlog.Summary, bool) {
	return x.Summary(ctx, folder.Indexed(), x.inUse.Load())
}

// reading may be hasty only while Serve is there to do the rest.
func (x *indexer) reading(hasty bool) index.Reading {
	how := index.Reading{Hasty: hasty && x.serving.Load()}
	if progress := x.progress.Load(); progress != nil {
		how.Progress = *progress
	}
	return how
}

func (x *indexer) coverage(found index.Coverage, others ...error) Coverage {
	if found.Pending > 0 {
		nudge(x.wanted)
	}
	problems := slices.DeleteFunc(append(each(others, AsReason), found.Problems...), func(why *Reason) bool { return why == nil })
	return Coverage{Pending: found.Pending, Logs: found.Logs, Problems: problems}
}

func (x *indexer) keepOnly(view *catalog.View) error {
	_, logs := catalog.IndexedLogs(view.Conversations)
	if err := x.KeepOnly(logs); err != nil {
		return wording.New("index-not-cleared").Because(err)
	}
	return nil
}

func nudge(signal chan<- struct{}) {
	select {
	case signal <- struct{}{}:
	default:
	}
}

// indexed gives a reader of the index the home, and the test of whether a conversation is in a workspace.
func (s *Service) indexed(ctx context.Context, workspace string) (view *catalog.View, inWorkspace func(*catalog.Conversation) bool, err error) {
	s.index.inUse.Store(true)
	if view, err = s.catalog.View(ctx); err != nil {
		return nil, nil, err
	}
	inWorkspace, err = workspaceTest(&change.State{View: view}, workspace)
	return view, inWorkspace, err
}

// forgetRemoved takes out of the index the logs that are gone. Any change may have finished an interrupted delete.
func (s *Service) forgetRemoved(ctx context.Context, items []*change.Item) {
	s.enterArrived(context.WithoutCancel(ctx), items)
	if !s.index.Exists() {
		return
	}
	// An archive moves no log, so the View that it was planned on still holds.
	view, err := s.catalog.Last(), error(nil)
	if view == nil || slices.ContainsFunc(items, func(item *change.Item) bool { return !item.Traits.KeepsLogs }) {
		view, err = s.catalog.View(context.WithoutCancel(ctx))
	}
	if err == nil {
		err = s.index.keepOnly(view)
	}
	for _, item := range items {
		if err != nil && item.Traits.Deletes && item.Status == change.Done && item.Why == nil {
			item.Why = wording.Of(err)
		}
	}
}

// keepIndexed follows the home until ctx ends. While nothing changes, it does nothing.
func (s *Service) keepIndexed(ctx context.Context) {
	s.index.inUse.Store(true)
	s.index.serving.Store(true)
	defer s.index.serving.Store(false)
	for {
		if view, err := s.catalog.View(ctx); err == nil {
			// Windows does not remove a file that a scanner has open, and a deleted conversation's text must not stay.
			if s.index.keepOnly(view) != nil {
				nudge(s.index.changed)
			}
			// Whoever asks the index is told what went wrong.
			among, logs := catalog.IndexedLogs(view.Conversations)
			records, _, _ := s.index.Read(ctx, logs, s.index.reading(false), nil)
			_ = s.enterBin(ctx)
			_ = s.index.ledger.Enter(ctx, among, records)
		}
		if !s.index.awaitWork(ctx, s.timing.reindex) {
			return
		}
	}
}

// awaitWork pauses first, because each update of a log that DSH keeps writing replaces that log's whole file.
func (x *indexer) awaitWork(ctx context.Context, pause time.Duration) bool {
	var changed <-chan struct{}
	for paused := time.After(pause); ; changed = x.changed {
		select {
		case <-paused:
		case <-changed:
			return true
		case <-x.wanted:
			return true
		case <-ctx.Done():
			return false
		}
	}
}
