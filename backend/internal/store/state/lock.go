package state

import (
	"context"
	"time"

	"dsh-keeper/backend/internal/dsh/layout"
	"dsh-keeper/backend/internal/fsx"
)

const (
	lockRetry   = 10 * time.Millisecond
	lockTimeout = 5 * time.Minute
)

// WithLock runs work while no other process or goroutine has the lock file of this name in Keeper's folder.
func WithLock(ctx context.Context, home layout.Home, name string, work func() error) error {
	// The home may have gone since it was opened, and Keeper never makes one.
	if !fsx.Exists(home.Dir) {
		return layout.ErrHomeMissing.New("path", home.Dir)
	}
	if fsx.InWSL(home.Dir) {
		return fsx.ErrInWSL.New()
	}
	if err := home.Writer.MkdirAll(home.Keeper()); err != nil {
		return err
	}
	release, err := fsx.Lock(ctx, home.Keeper(name), lockRetry, lockTimeout)
	if err != nil {
		return err
	}
	defer release()
	return work()
}

// WithMarksLock covers the marks and the queue. It is held only for instants, so that protection never waits for a change.
func WithMarksLock(home layout.Home, work func() error) error {
	return WithLock(context.Background(), home, "marks.lock", work)
}
