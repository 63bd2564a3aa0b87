package change

import (
	"cmp"
	"context"
	"slices"

	"dsh-keeper/backend/internal/bridge"
	"dsh-keeper/backend/internal/catalog"
	"dsh-keeper/backend/internal/dsh/projcache"
	"dsh-keeper/backend/internal/dsh/registry"
	"dsh-keeper/backend/internal/store/state"
	"dsh-keeper/backend/internal/wording"
)

// run carries out items through one Store. In each batch the folders move first, then the registry changes in one
// write, then the cache. DSH starts from every state in between: to it, an id with no folder means nothing.
type run struct {
	*Engine
	store Store
	// resumed says that the items come from the journal. They only go forward: what else was done is not known.
	resumed bool
	// lastTry stops journaling an entry that still cannot be sealed or sent on, because the user is about to restore or purge.
	lastTry bool
	// present is the home before a resumed run.
	present *catalog.View
	// halfDone is called twice for each item: as it begins, and once its entry is dealt with or at once if it has none.
	halfDone func()

	entries entries
	// These are read again for each item, as far as they have changed.
	marks    reread[*state.Marks]
	registry reread[registry.Flags]
	waiting  reread[map[string]bool]
	// wait is set once the Store can take no more items.
	wait error
}

// execute journals the items, carries them out, and leaves in the journal only what is unfinished.
func (e *Engine) execute(ctx context.Context, store Store, items []*Item, halfDone func()) {
	nameEntries(items)
	nameStages(items)
	risky := filter(items, func(item *Item) bool { return item.needsJournal() })
	var earlier []*Item
	if len(risky) > 0 {
		var err error
		if earlier, err = e.readJournal(); err == nil {
			err = writeJournal(e.home, slices.Concat(earlier, risky))
		}
		if err != nil {
			endAll(risky, Failed, err)
			risky = nil
		}
	}
	(&run{Engine: e, store: store, halfDone: halfDone}).carryOut(ctx, withStatus(Planned, items))
	if len(risky) > 0 {
		for _, item := range filter(risky, func(item *Item) bool { return item.journaled }) {
			// It is about to leave the queue, which must not count as a cancel.
			unfinished := *item
			unfinished.Queued = ""
			earlier = append(earlier, &unfinished)
		}
		// If this fails, the next change finds that these items are finished, and forgets them.
		_ = writeJournal(e.home, earlier)
	}
}

// A finisher is a Store that puts some work off until a run's last item.
type finisher interface{ finish(context.Context) }

func (r *run) carryOut(ctx context.Context, items []*Item) {
	if r.halfDone == nil {
		r.halfDone = func() {}
	}
	r.entries = r.newEntries(items, r.resumed)
	for batch := range slices.Chunk(items, r.store.Batch()) {
		r.batch(ctx, batch)
	}
	if store, putsOff := r.store.(finisher); putsOff {
		store.finish(context.WithoutCancel(ctx))
	}
	r.closeEntries(ctx, items)
}

func (r *run) batch(ctx context.Context, items []*Item) {
	// Cancelling stops the next item from beginning. One that has begun is seen through.
	through := context.WithoutCancel(ctx)
	var begun []*Item
	for _, item := range items {
		if ctx.Err() != nil {
			item.Skip(wording.New("cancelled")).stopped = true
			continue
		}
		release, err := r.hold(through, item)
		if err == nil {
			defer release()
			err = r.begin(through, item)
		}
		if err == nil {
			begun = append(begun, item)
		} else {
			r.abandon(item, err)
		}
		if r.halfDone(); item.Entry == "" {
			r.halfDone()
		}
	}
	if len(begun) > 0 {
		begun = r.retitle(through, r.keepWanted(through, begun))
	}
	if len(begun) > 0 {
		r.commit(through, begun)
	}
}

func (r *run) hold(ctx context.Context, item *Item) (func(), error) {
	// A hold closes a conversation in DSH, which must not happen for a cancelled item.
	if err := r.cancelled(item); err != nil && !r.resumed {
		return nil, err
	}
	if r.wait == nil && (len(item.parts()) > 0 || item.stageName != "" || item.retitle() != nil) {
		r.wait = r.store.Check(ctx)
	}
	if err := cmp.Or(r.wait, r.store.Admit(item)); err != nil {
		return nil, err
	}
	return r.store.Hold(ctx, item)
}

// begin makes an item's changes on disk. The first move is the point from which recovery goes forward.
func (r *run) begin(ctx context.Context, item *Item) error {
	if !r.resumed {
		if err := r.getReady(ctx, item); err != nil {
			return err
		}
	}
	if item.pack() != nil || item.unpack() != nil {
		if _, err := r.entries.open(item.Entry); err != nil {
			return err
		}
	}
	if r.resumed {
		if err := r.resumeRepair(ctx, item); err != nil {
			return err
		}
	}
	item.prepared = true
	if err := r.markBegun(item); err != nil {
		return err
	}
	for _, step := range stepsIn[doer](item) {
		if err := step.do(ctx, r, item); err != nil {
			return err
		}
	}
	return nil
}

// getReady does all that comes before an item's first change, under its hold.
func (r *run) getReady(ctx context.Context, item *Item) error {
	err := r.stillWanted(ctx, item)
	if err == nil {
		err = item.checkPrecondition()
	}
	if err == nil && item.Before != nil {
		err = item.Before()
	}
	if err != nil || item.stageName == "" {
		return err
	}
	for _, step := range stepsIn[preparer](item) {
		if err := step.prepare(ctx, r, item); err != nil {
			return err
		}
	}
	// Copying may take long enough for DSH to start, and even to end again.
	if r.wait = r.store.Check(ctx); r.wait != nil {
		return r.wait
	}
	return r.stillWanted(ctx, item)
}

type batchEdit struct {
	registry []registry.Edit
	cache    CacheEdit
}

// commit brings the registry and the cache in line with the moves.
func (r *run) commit(ctx context.Context, items []*Item) {
	edit := batchEdit{cache: CacheEdit{Moved: map[string]string{}, Titled: map[string]projcache.Titled{}}}
	for _, item := range items {
		for _, step := range stepsIn[committer](item) {
			step.commit(r, item, &edit)
		}
	}
	err := r.store.Check(ctx)
	if err == nil && len(edit.registry) > 0 {
		if err = r.store.Edit(ctx, edit.registry); err != nil && !is[WaitError](err) {
			for _, item := range slices.Backward(items) {
				r.abandon(item, err)
			}
			return
		}
	}
	var cacheErr error
	if err == nil && !edit.cache.isEmpty() {
		cacheErr = r.store.EditCache(ctx, edit.cache)
	}
	if err == nil {
		// A DSH that started meanwhile may have read the old registry, and would write it back.
		err = r.store.Check(ctx)
	}
	for _, item := range items {
		switch moved := item.moves(); {
		case item.marker() != nil:
			item.Status = Done
		case moved && (err != nil || is[WaitError](cacheErr)):
			item.journaled = true
			item.end(Queued, wording.New("queued-unconfirmed").Because(cmp.Or(err, cacheErr)))
		case err != nil:
			item.end(Queued, err)
		case cacheErr != nil && moved:
			leaveUnfinished(item, cacheErr)
		default:
			item.Status = Done
			r.pruneProjects(item)
			StepOf[SetMarks](item).finish(r, item)
			r.dropLabels(item)
		}
	}
}

// abandon ends an item that cannot go on, and undoes what it has done. If that fails too, recovery finishes it.
func (r *run) abandon(item *Item, cause error) {
	if marker := item.marker(); marker != nil && marker.unsaved {
		leaveUnfinished(item, cause)
		return
	}
	switch {
	case is[WaitError](cause):
		item.end(Queued, cause)
	case r.resumed:
		leaveUnfinished(item, cause)
	case is[*bridge.BusyError](cause) || is[changedError](cause):
		item.Skip(cause)
	default:
		item.end(Failed, cause)
	}
	if r.resumed || !item.prepared {
		return
	}
	for _, step := range slices.Backward(stepsIn[undoer](item)) {
		if step.undo(r, item) != nil {
			leaveUnfinished(item, cause)
			return
		}
	}
	if r.home.Writer.Remove(r.stageOf(item).begun()) != nil {
		leaveUnfinished(item, cause)
	}
}

func leaveUnfinished(item *Item, cause error) {
	item.journaled = true
	item.end(Failed, wording.New("unfinished").Because(cause))
}
