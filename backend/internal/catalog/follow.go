package catalog

import (
	"context"
	"sync"
	"time"
)

// Pace says how often a process that follows a home reads it, and looks for DSH.
type Pace struct {
	// Burst is how long file events are gathered into one change.
	Burst, LookForHost time.Duration
}

// UsualPace is that of the tray and the window.
var UsualPace = Pace{Burst: 150 * time.Millisecond, LookForHost: 2 * time.Second}

// AfterChange gives a pause that keeps a huge home in which DSH keeps writing from keeping a core busy.
func (p Pace) AfterChange(took time.Duration) time.Duration {
	return min(max(p.Burst, 5*took), 5*time.Second)
}

// AfterLook gives a pause that keeps the looks for DSH to a small share of a core, also among many processes or conversations.
func (p Pace) AfterLook(took time.Duration) time.Duration {
	return min(max(p.LookForHost, 500*took), 3*p.LookForHost)
}

// Follow keeps the View current and reports each change, until ctx ends. It is for a process that only shows the home
// while another serves it. A signal on look makes it look for DSH at once.
func (c *Catalog) Follow(ctx context.Context, look Signal, changed func()) {
	woken := make(Signal, 1)
	var watching sync.WaitGroup
	defer watching.Wait()
	watching.Go(func() { c.Watch(ctx, woken) })
	var gathered <-chan time.Time
	// The first view, and the second look at what it began to watch, are read at once: the page is about to ask.
	var pause time.Duration
	var views int
	for lookAgain := time.After(UsualPace.LookForHost); ; {
		select {
		case <-ctx.Done():
			return
		case <-woken:
			if gathered == nil {
				gathered = time.After(pause)
			}
		case <-gathered:
			began := time.Now()
			_, _ = c.View(ctx)
			changed()
			if gathered, views = nil, views+1; views > 1 {
				pause = UsualPace.AfterChange(time.Since(began))
			}
		case <-lookAgain:
			look.Raise()
		case <-look:
			began := time.Now()
			if c.Last() != nil {
				c.LookForHost(ctx)
			}
			lookAgain = time.After(UsualPace.AfterLook(time.Since(began)))
		}
	}
}
