package change

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"dsh-keeper/backend/internal/catalog"
	"dsh-keeper/backend/internal/dsh/registry"
	"dsh-keeper/backend/internal/fsx"
	"dsh-keeper/backend/internal/store/bin"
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
	// lastTry lets go of an entry that still cannot be sealed or sent on, because the user is about to restore or purge.
	lastTry bool
	// present is the home before a resumed run.
	present *catalog.View
	// halfDone is called twice for each item.
	halfDone func()

	entries entries
	// These are read again for each item, as far as they have changed.
	marks    reread[*state.Marks]
	registry reread[*registry.Registry]
	waiting  reread[map[string]bool]
	// wait is set once the Store has said "not now" of everything.
	wait error
}

// execute journals the items, carries them out, and leaves in the journal only what is not settled.
func (e *Engine) execute(ctx context.Context, store Store, items []*Item, halfDone func()) {
	nameEntries(items)
	nameStages(items)
	risky := filter(items, func(item *Item) bool { return item.Steps.needJournal() })
	var earlier []*Item
	if len(risky) > 0 {
		var err error
		if earlier, err = readJournal(e.home); err == nil {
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
			unsettled := *item
			unsettled.Queued = ""
			earlier = append(earlier, &unsettled)
		}
		// If this fails, the next change finds these items over and forgets them.
		_ = writeJournal(e.home, earlier)
	}
}

func (r *run) carryOut(ctx context.Context, items []*Item) {
	if r.halfDone == nil {
		r.halfDone = func() {}
	}
	r.entries = r.newEntries(items, r.resumed)
	for batch := range slices.Chunk(items, r.store.Batch()) {
		r.batch(ctx, batch)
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
		r.halfDone()
	}
	if len(begun) > 0 {
		begun = r.keepWanted(through, begun)
	}
	if len(begun) > 0 {
		r.commit(through, begun)
	}
}

func (r *run) hold(ctx context.Context, item *Item) (func(), error) {
	// A hold closes a conversation in DSH, which a cancelled item must not cost.
	if err := r.cancelled(item); err != nil && !r.resumed {
		return nil, err
	}
	if r.wait == nil && (len(item.Steps.parts()) > 0 || item.Steps.Stage != "" || item.Steps.Append != nil) {
		r.wait = r.store.Check(ctx)
	}
	if err := cmp.Or(r.wait, r.store.Admit(&item.Steps)); err != nil {
		return nil, err
	}
	return r.store.Hold(ctx, &item.Steps)
}

// begin makes an item's changes on disk. The first move is the point from which recovery goes forward.
func (r *run) begin(ctx context.Context, item *Item) error {
	steps := &item.Steps
	if !r.resumed {
		if err := r.getReady(ctx, item); err != nil {
			return err
		}
	}
	if steps.Pack != nil || steps.Unpack != nil {
		if _, err := r.entries.open(steps.Entry); err != nil {
			return err
		}
	}
	if r.resumed {
		if err := r.resumeRepair(ctx, item); err != nil {
			return err
		}
	}
	item.prepared = true
	arrive := func(steps *Steps) error { return r.arrive(ctx, steps) }
	for _, step := range []func(*Steps) error{r.markBegun, r.moveParts, arrive} {
		if err := step(steps); err != nil {
			return err
		}
	}
	if r.resumed && steps.Append != nil {
		return r.resumeRewind(ctx, item)
	}
	if err := r.changeFiles(item); err != nil || steps.Append == nil {
		return err
	}
	return r.store.Append(ctx, steps.Append)
}

// getReady does all that comes before an item's first change, under its hold.
func (r *run) getReady(ctx context.Context, item *Item) error {
	steps := &item.Steps
	err := r.stillWanted(ctx, item)
	if err == nil {
		err = steps.recheck()
	}
	if err == nil && steps.Note != nil {
		err = steps.Note()
	}
	if err != nil || steps.Stage == "" {
		return err
	}
	if err := r.prepare(ctx, steps); err != nil {
		return err
	}
	// Copying may take long enough for DSH to start, and even to end again.
	if r.wait = r.store.Check(ctx); r.wait != nil {
		return r.wait
	}
	return r.stillWanted(ctx, item)
}

func (r *run) moveParts(steps *Steps) error {
	entry := r.entries.opened[steps.Entry]
	for _, part := range steps.parts() {
		from, to, err := r.ends(entry.Entry, steps, part)
		if err != nil {
			return err
		}
		if r.resumed && (fsx.IsAbsent(from) || steps.Pack != nil && fsx.Exists(to)) {
			continue
		}
		r.catalog.Unwatch(from)
		if err := fsx.Move(from, to); err != nil {
			return err
		}
	}
	return nil
}

// ends checks both paths again at the last moment, because a journal or manifest is only a file.
func (r *run) ends(entry *bin.Entry, steps *Steps, part bin.Part) (from, to string, err error) {
	inHome, inBin := r.home.Join(part.Origin), entry.Path(part)
	err = errors.Join(fsx.Confine(r.home.Sessions(), inHome), fsx.Confine(entry.Dir, inBin))
	if steps.Pack != nil {
		return inHome, inBin, err
	}
	return inBin, inHome, err
}

// commit brings the registry and the cache in line with the moves.
func (r *run) commit(ctx context.Context, items []*Item) {
	var edits []registry.Edit
	cache := CacheEdit{Moved: map[string]string{}}
	for _, item := range items {
		edits = append(edits, item.Steps.Edits...)
		r.entries.addRecords(&cache, item)
	}
	err := r.store.Check(ctx)
	if err == nil && len(edits) > 0 {
		if err = r.store.Edit(ctx, edits); err != nil && !isWait(err) {
			for _, item := range slices.Backward(items) {
				r.abandon(item, err)
			}
			return
		}
	}
	var cacheErr error
	if err == nil && !cache.isEmpty() {
		cacheErr = r.store.EditCache(ctx, cache)
	}
	if err == nil {
		// A DSH that started meanwhile may have read the old registry, and would write it back.
		err = r.store.Check(ctx)
	}
	for _, item := range items {
		switch moved := item.Steps.moves(); {
		case item.Steps.Append != nil:
			item.Status = Done
		case moved && (err != nil || isWait(cacheErr)):
			item.journaled = true
			item.end(Queued, wording.New("queued-unconfirmed").Because(cmp.Or(err, cacheErr)))
		case err != nil:
			item.end(Queued, err)
		case cacheErr != nil && moved:
			leaveUnfinished(item, cacheErr)
		default:
			item.Status = Done
			r.pruneProjects(&item.Steps)
			r.mark(item)
		}
	}
}

// mark leaves the item in the journal if it fails, and so protected from a delete until it has its marks.
func (r *run) mark(item *Item) {
	var err error
	if len(item.Steps.Star) > 0 {
		err = state.SetFavorite(r.home, item.Steps.Star, true)
	}
	if len(item.Steps.Lock) > 0 && err == nil {
		err = state.SetLocked(r.home, item.Steps.Lock, true)
	}
	if err != nil {
		leaveUnfinished(item, err)
	}
}
