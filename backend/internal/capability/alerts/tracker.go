package alerts

import (
	"context"
	"maps"
	"sync"
	"time"

	"dsh-keeper/backend/internal/bridge"
	"dsh-keeper/backend/internal/catalog"
	"dsh-keeper/backend/internal/jsonx"
)

// Tracker makes the alerts of one home. Its methods may be called from any goroutine.
type Tracker struct {
	catalog *catalog.Catalog
	timing  timing
	// changed wakes the announcer, and doubted the look for hosts.
	changed, doubted catalog.Signal

	mutex  sync.Mutex
	ledger *ledger
}

// New makes a Tracker with every kind on and no repeats.
func New(reader *catalog.Catalog) *Tracker { return newTracker(reader, usualTiming) }

func newTracker(reader *catalog.Catalog, timing timing) *Tracker {
	return &Tracker{
		catalog: reader, timing: timing, ledger: newLedger(timing, time.Now()),
		changed: make(catalog.Signal, 1), doubted: make(catalog.Signal, 1),
	}
}

// Run calls emit, from one goroutine, until ctx ends. It runs once, beside the catalog's Watch and its listener.
// It calls ready first, when its first look at the logs is over.
func (t *Tracker) Run(ctx context.Context, ready func(), emit func(Alert)) {
	logs := &follower{started: t.ledger.started, tell: t.hearLog, woken: make(catalog.Signal, 1), tails: map[string]*tail{}, written: map[string]bool{}}
	t.catalog.Listen(logs)
	defer t.catalog.Listen(nil)

	// A long log or a slow process list must not hold up what the bridge says.
	var background sync.WaitGroup
	defer background.Wait()
	caughtUp := make(chan struct{})
	background.Go(func() { logs.run(ctx, sync.OnceFunc(func() { close(caughtUp) })) })
	background.Go(func() { t.checkHosts(ctx) })
	select {
	case <-ctx.Done():
	case <-caughtUp:
		ready()
		t.announce(ctx, emit)
	}
}

// Hear takes an event from the bridge.
func (t *Tracker) Hear(event bridge.Event) {
	t.update(func(l *ledger) { l.hearBridge(event, time.Now()) })
	if event.Kind == bridge.Disconnected {
		t.doubted.Raise()
	}
}

// Configure takes effect at once, also for the waits that are pending.
func (t *Tracker) Configure(options Options) {
	options.Off = maps.Clone(options.Off)
	t.update(func(l *ledger) { l.options = options })
}

// Waiting gives the waits that were announced and are not resolved, the oldest first.
func (t *Tracker) Waiting() []Alert {
	t.mutex.Lock()
	waiting := t.ledger.waiting()
	t.mutex.Unlock()
	// DSH often gives a conversation its real title a moment after the first wait.
	for i := range waiting {
		if root := t.catalog.Last().Find(waiting[i].Root); root != nil && root.Title != "" {
			waiting[i].Title = new(root.Title)
		}
	}
	return waiting
}

func (t *Tracker) hearLog(dir string, events []bridge.Event) {
	t.update(func(l *ledger) {
		for _, event := range events {
			l.hearLog(event, dir, time.Now())
			if isWait(event.Kind) {
				t.doubted.Raise()
			}
		}
	})
}

func (t *Tracker) update(change func(*ledger)) {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	change(t.ledger)
	t.changed.Raise()
}

func (t *Tracker) announce(ctx context.Context, emit func(Alert)) {
	for ctx.Err() == nil {
		t.mutex.Lock()
		due, next := t.ledger.takeDue(time.Now())
		t.mutex.Unlock()
		for _, alert := range due {
			if alert, told := t.named(ctx, alert); told {
				emit(alert)
			}
		}
		var alarm <-chan time.Time
		if !next.IsZero() {
			alarm = time.After(time.Until(next))
		}
		select {
		case <-ctx.Done():
		case <-t.changed:
		case <-alarm:
		}
	}
}

// named completes an alert, and says whether the user is to be told of it.
func (t *Tracker) named(ctx context.Context, alert Alert) (Alert, bool) {
	if alert.Kind == Resolved {
		return alert, true
	}
	view := t.catalog.Last()
	root := rootOf(view, find(view, alert.Root))
	if !isWait(alert.Kind) && (root.ID != alert.ID || root.IsSubagent()) {
		return alert, false
	}
	alert.Root, alert.Title, alert.Workspace = root.ID, jsonx.OrNull(titleOf(ctx, view, root)), jsonx.OrNull(workspaceOf(view, root))
	if !isWait(alert.Kind) {
		return alert, true
	}
	t.mutex.Lock()
	defer t.mutex.Unlock()
	return alert, t.ledger.show(alert)
}

// checkHosts ends the waits whose DSH is gone. No file shows that, so it looks while there are any.
func (t *Tracker) checkHosts(ctx context.Context) {
	var again <-chan time.Time
	for {
		select {
		case <-ctx.Done():
			return
		case <-t.doubted:
		case <-again:
		}
		t.mutex.Lock()
		doubtful := t.ledger.unvouched()
		t.mutex.Unlock()
		if again = nil; len(doubtful) == 0 {
			continue
		}
		status := t.catalog.LookForHost(ctx)
		if ctx.Err() == nil {
			t.update(func(l *ledger) { l.judge(doubtful, status, time.Now()) })
		}
		again = time.After(t.timing.lookForHost)
	}
}
