package fsx

import (
	"context"
	"errors"
	"time"

	"github.com/gofrs/flock"

	"dsh-keeper/backend/internal/wording"
)

// ErrLockBusy says that another process or goroutine kept a lock for too long.
const ErrLockBusy wording.Kind = "keeper-busy"

// Lock takes a lock file. It tries again after each pause, for at most timeout.
func Lock(ctx context.Context, path string, pause, timeout time.Duration) (release func(), _ error) {
	ctx, stop := context.WithTimeout(ctx, timeout)
	defer stop()
	lock := flock.New(path)
	if _, err := lock.TryLockContext(ctx, pause); errors.Is(err, context.DeadlineExceeded) {
		return nil, ErrLockBusy.New("path", path)
	} else if err != nil {
		return nil, err
	}
	return func() { _ = lock.Close() }, nil
}
