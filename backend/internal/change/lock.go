package change

import (
	"context"

	"github.com/gofrs/flock"

	"dsh-keeper/backend/internal/fsx"
	"dsh-keeper/backend/internal/store/state"
)

const lockName = "keeper.lock"

// Locked runs work while no other Keeper process or goroutine changes the home. Marks and cancels still get through.
func (e *Engine) Locked(ctx context.Context, work func() error) error {
	return state.WithLock(ctx, e.home, lockName, func() error {
		defer e.Catalog.Invalidate()
		return work()
	})
}

// whileIdle runs read unless a change is under way, and says whether it did.
func (e *Engine) whileIdle(read func()) bool {
	// Even trying the lock would make its file.
	if e.detector.ReadOnly() != nil {
		read()
		return true
	}
	lock := flock.New(e.home.Keeper(lockName))
	defer func() { _ = lock.Close() }()
	if free, err := lock.TryRLock(); err == nil && !free {
		return false
	}
	read()
	return true
}

// interrupted counts the items that wait in the journal. Those of a change that is under way do not count.
func (e *Engine) interrupted() (count int, err error) {
	var items []*Item
	if fsx.Exists(journalPath(e.home)) {
		e.whileIdle(func() { items, err = e.readJournal() })
	}
	return len(items), err
}

// IsInterrupted says that a change was cut short. With no journal it opens nothing.
func (e *Engine) IsInterrupted() bool {
	count, _ := e.interrupted()
	return count > 0
}

// WriteOwn writes one of Keeper's own files, and lets DSH's page follow even when no tray runs.
func (e *Engine) WriteOwn(ctx context.Context, write func() error) error {
	err := e.Locked(ctx, write)
	if err == nil {
		e.Hooks.Stored(ctx)
	}
	return err
}
