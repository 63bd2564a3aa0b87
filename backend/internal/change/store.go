package change

import (
	"context"
	"errors"
	"path/filepath"
	"runtime"

	"dsh-keeper/backend/internal/bridge"
	"dsh-keeper/backend/internal/catalog"
	"dsh-keeper/backend/internal/dsh/layout"
	"dsh-keeper/backend/internal/dsh/lease"
	"dsh-keeper/backend/internal/dsh/moves"
	"dsh-keeper/backend/internal/dsh/projcache"
	"dsh-keeper/backend/internal/dsh/registry"
	"dsh-keeper/backend/internal/fsx"
	"dsh-keeper/backend/internal/system/host"
	"dsh-keeper/backend/internal/wording"
)

// Store is the way to DSH's own state. Folders are moved by the Engine itself, under the Store's holds.
type Store interface {
	// Batch is how many items may be held and edited together.
	Batch() int
	// Admit gives a reason to wait if the Store cannot carry out an item at all.
	Admit(item *Item) error
	// Check gives a reason to wait once DSH is no longer in the state that the Store was made for.
	Check(ctx context.Context) error
	// Hold keeps DSH from writing to the item's conversations until release is called.
	Hold(ctx context.Context, item *Item) (release func(), err error)
	// Append adds events to a log. It can be repeated.
	Append(ctx context.Context, events *Append) error
	// Retitle adds a title to a log.
	Retitle(ctx context.Context, title *Retitle) error
	// Edit changes the registry. Unless the error is a WaitError, nothing was changed.
	Edit(ctx context.Context, edits []registry.Edit) error
	// EditCache brings the cache, and whatever DSH shows from it, in line with the moves. It can be repeated.
	EditCache(ctx context.Context, edit CacheEdit) error
}

// CacheEdit names the conversations and ghosts that left or came back, with the records that Keeper has of them.
type CacheEdit struct {
	Gone, Back []string
	Drop, Add  []projcache.Copy
	// Staying are those of Gone that lose only their records.
	Staying []string
	// Moved gives the new cwd of each conversation that has one.
	Moved map[string]string
	// Titled gives the new title of each conversation that has one.
	Titled map[string]projcache.Titled
}

func (c CacheEdit) isEmpty() bool {
	return len(c.Gone)+len(c.Back)+len(c.Add)+len(c.Moved)+len(c.Titled) == 0
}

// WaitError says that a Store cannot do something yet. The change is queued, not failed.
type WaitError struct{ Why *wording.Reason }

func (w WaitError) Error() string { return w.Why.Error() }

func (w WaitError) Unwrap() error { return w.Why }

// is says whether an error is or wraps one of this type.
func is[E error](err error) bool {
	_, found := errors.AsType[E](err)
	return found
}

// firstLeasedFormat is the first log format of a DSH that takes leases.
const firstLeasedFormat = 2

// fileStore edits the files of a stopped DSH.
type fileStore struct {
	home     layout.Home
	detector *host.Detector
}

// Batch bounds the leases that are open at once. Each batch rewrites the registry and the single cache file.
func (fileStore) Batch() int { return 500 }

func (fileStore) Admit(*Item) error { return nil }

func (f fileStore) Check(ctx context.Context) error {
	if f.detector.Appeared(ctx) {
		return WaitError{wording.New("queued-dsh-started")}
	}
	return nil
}

func (f fileStore) Hold(_ context.Context, item *Item) (func(), error) {
	var releases []func()
	releaseAll := func() {
		for _, release := range releases {
			release()
		}
	}
	for _, hold := range item.Holds {
		dir := f.home.Join(hold.Dir)
		// Elsewhere a lease is a file, which an old conversation's folder should not gain.
		leased := runtime.GOOS == "windows" || hold.Format >= firstLeasedFormat || fsx.Exists(filepath.Join(dir, moves.LeaseFile))
		if !leased || !fsx.Exists(dir) {
			continue
		}
		release, err := lease.Take(dir)
		if errors.Is(err, lease.ErrHeld) {
			err = WaitError{wording.New("queued-in-use")}
		}
		if err != nil {
			releaseAll()
			return nil, err
		}
		releases = append(releases, release)
	}
	return releaseAll, nil
}

func (f fileStore) Edit(_ context.Context, edits []registry.Edit) error {
	return registry.Apply(f.home.Writer, f.home.Registry(), edits)
}

func (f fileStore) EditCache(_ context.Context, edit CacheEdit) error {
	return errors.Join(projcache.Edit(f.home, edit.Drop, edit.Add), projcache.Rehome(f.home, edit.Moved), projcache.Retitle(f.home, edit.Titled))
}

// anyState serves the steps that work in any state. It holds their conversations through the Store, if there is one.
type anyState struct {
	store Store
	view  *catalog.View
}

// Batch is 1 so that no conversation stays held for the sake of another.
func (anyState) Batch() int { return 1 }

func (a anyState) Hold(ctx context.Context, item *Item) (func(), error) {
	holds := item.Holds
	if client := a.view.Host.Bridge; client != nil {
		// To hold a conversation that it has not loaded, DSH 0.2 would first write a converted copy of its log.
		holds = filter(holds, func(hold Hold) bool {
			_, resident := a.view.Host.Resident(hold.ID)
			return resident && client.Can[bridge.CanHold]
		})
	}
	if a.store == nil || len(holds) == 0 {
		return func() {}, nil
	}
	return a.store.Hold(ctx, &Item{Holds: holds})
}

func (anyState) Append(context.Context, *Append) error { return nil }

func (anyState) Retitle(context.Context, *Retitle) error { return nil }

func (anyState) Admit(*Item) error { return nil }

func (anyState) Check(context.Context) error { return nil }

func (anyState) Edit(context.Context, []registry.Edit) error { return nil }

func (anyState) EditCache(context.Context, CacheEdit) error { return nil }
