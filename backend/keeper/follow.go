package keeper

import (
	"context"
	"sync"
	"time"

	"dsh-keeper/backend/internal/catalog"
)

// Follow keeps the catalog current and reports each change, until ctx ends. It is Serve for a process that only shows the
// home while another serves it, so it writes nothing. A signal on look makes it look for DSH at once.
func (s *Service) Follow(ctx context.Context, look catalog.Signal, changed func()) {
	woken := make(catalog.Signal, 1)
	var watching sync.WaitGroup
	defer watching.Wait()
	watching.Go(func() { s.Catalog.Watch(ctx, woken) })
	var gathered <-chan time.Time
	// The first view, and the second look at what it began to watch, are read at once: the page is about to ask.
	var pause time.Duration
	var views int
	for lookAgain := time.After(s.timing.lookForHost); ; {
		select {
		case <-ctx.Done():
			return
		case <-woken:
			if gathered == nil {
				gathered = time.After(pause)
			}
		case <-gathered:
			began := time.Now()
			_, _ = s.Catalog.View(ctx)
			changed()
			if gathered, views = nil, views+1; views > 1 {
				pause = s.timing.pauseAfterChange(time.Since(began))
			}
		case <-lookAgain:
			look.Raise()
		case <-look:
			began := time.Now()
			if s.Catalog.Last() != nil {
				s.Catalog.LookForHost(ctx)
			}
			lookAgain = time.After(s.timing.pauseAfterLook(time.Since(began)))
		}
	}
}
