package keeper

import (
	"context"
	"maps"
	"runtime/debug"
	"slices"
	"sync"
	"time"

	"dsh-keeper/backend/internal/bridge"
	"dsh-keeper/backend/internal/capability/connection"
	"dsh-keeper/backend/internal/capability/health"
	"dsh-keeper/backend/internal/capability/remove"
	"dsh-keeper/backend/internal/store/state"
)

type timing struct {
	// burst is how long file events are gathered into one change.
	burst time.Duration
	// firstCheck lets DSH and Keeper finish starting. Later checks wait for recheck after a change.
	firstCheck, recheck time.Duration
	lookForHost         time.Duration
	// hostGone is how long DSH must have been gone before the queue runs, so that a restart is not disturbed.
	hostGone time.Duration
	retry    time.Duration
	// answer is how long a running DSH may take to load the bridge, and grace how long a fault lasts before a warning.
	answer, grace time.Duration
	// reindex is the least time between two updates of the index that nobody waits for.
	reindex time.Duration
}

var usualTiming = timing{
	burst: 150 * time.Millisecond, firstCheck: 8 * time.Second, recheck: 2 * time.Second,
	lookForHost: 2 * time.Second, hostGone: 10 * time.Second, retry: time.Minute,
	answer: 10 * time.Second, grace: 20 * time.Second, reindex: 30 * time.Second,
}

// restAfter is how long after a check Keeper counts as idle.
const restAfter = 3 * time.Second

// Serve follows the home and DSH, checks and indexes the home, and runs the queue and auto-archive when it may, until ctx ends.
// It calls emit from several goroutines, so that no alert waits for other work.
func (s *Service) Serve(ctx context.Context, emit func(Event)) error {
	woken := make(chan struct{}, 1)
	var watching sync.WaitGroup
	defer s.tracker.Store(nil)
	defer watching.Wait()
	watching.Go(func() { s.catalog.Watch(ctx, woken) })
	watching.Go(func() { s.keepIndexed(ctx) })

	server := server{Service: s, emit: logged(emit), hostSeen: time.Now(), hostChanged: make(chan struct{}, 1)}
	server.monitor.Grace, server.schedule.alarm.Delay = s.timing.grace, s.timing.firstCheck
	server.followDSH(ctx, &watching)
	var gathered, rested <-chan time.Time
	look := time.After(s.timing.lookForHost)
	check, pause := time.After(s.timing.firstCheck), s.timing.burst
	for {
		select {
		case <-ctx.Done():
			return nil
		case <-woken:
			if gathered == nil {
				gathered = time.After(pause)
			}
		case <-gathered:
			began := time.Now()
			server.takeInChange(ctx)
			// A huge home in which DSH keeps writing must not keep a core busy.
			gathered, pause = nil, min(max(s.timing.burst, 5*time.Since(began)), 5*time.Second)
			if check == nil {
				check = time.After(s.timing.recheck)
			}
		case <-check:
			check, rested = nil, time.After(restAfter)
			server.check(ctx)
		case <-rested:
			// Go would take minutes to give back what reading a large home needed.
			debug.FreeOSMemory()
		case <-server.hostChanged:
			server.doDueWork(ctx)
		case <-look:
			began := time.Now()
			server.doDueWork(ctx)
			look = time.After(server.pauseAfterLook(time.Since(began)))
		}
	}
}

// pauseAfterLook keeps the looks for DSH to a small share of a core, also among many processes or conversations.
func (s *server) pauseAfterLook(took time.Duration) time.Duration {
	if s.queued {
		return s.timing.lookForHost
	}
	return min(max(s.timing.lookForHost, 500*took), 3*s.timing.lookForHost)
}

// server is what Serve remembers, so that it reads nothing while nothing changes and reports nothing twice.
type server struct {
	*Service
	emit func(Event)

	reported, returned map[string]bool
	lastFailure        string
	loggedState        string

	installation    bridge.State
	renewed         bool
	monitor         connection.Monitor
	unsavedWarnings *state.Warnings

	hostChanged chan struct{}
	// way sums up how changes reach DSH. When it changes, what could not run is tried again at once.
	way       string
	hostSeen  time.Time
	queued    bool
	undoEnds  []time.Time
	notBefore time.Time

	schedule schedule
}

func (s *server) takeInChange(ctx context.Context) {
	overview, err := s.Overview(ctx)
	if err != nil {
		return
	}
	s.logState(overview)
	s.queued = len(overview.Queue.Items)+overview.Queue.Interrupted > 0
	if current, err := s.CurrentState(ctx); err == nil {
		due, _ := remove.KeptForUndo(current)
		s.undoEnds = slices.Collect(maps.Values(due))
	}
	s.tracker.Load().Configure(alertOptions(overview.Settings))
	s.installation = bridge.State(overview.Bridge)
	s.emit(Event{Kind: EventChanged})
	nudge(s.index.changed)
	s.renewBridge(ctx)
	s.tellPage(ctx)
	s.warn(ctx)
	s.followArchive(ctx)

	entries, _ := s.Bin(ctx)
	entries = slices.DeleteFunc(entries, func(entry BinEntry) bool { return entry.State != entryReturned })
	if fresh := unseen(&s.returned, entries, func(entry BinEntry) string { return entry.Entry }); len(fresh) > 0 {
		s.emit(Event{Kind: EventReturned, Entries: fresh})
	}
}

func (s *server) check(ctx context.Context) {
	findings, err := s.Check(ctx)
	if err != nil {
		return
	}
	findings = slices.DeleteFunc(findings, func(f Finding) bool { return f.Kind == health.Ghost && f.Advice == health.Manual })
	fresh := unseen(&s.reported, findings, func(f Finding) string {
		if f.ID == nil {
			return f.Kind + f.Detail
		}
		return f.Kind + *f.ID
	})
	s.emit(Event{Kind: EventChecked, Findings: findings, New: len(fresh)})
}

// unseen gives those that were not among the last ones, and remembers the present ones instead.
func unseen[T any](last *map[string]bool, present []T, key func(T) string) (fresh []T) {
	keys := make(map[string]bool, len(present))
	for _, one := range present {
		if keys[key(one)] = true; !(*last)[key(one)] {
			fresh = append(fresh, one)
		}
	}
	*last = keys
	return fresh
}

// renewBridge replaces a plugin that is another build's or damaged. It tries once, so that two Keepers cannot take turns.
func (s *server) renewBridge(ctx context.Context) {
	if s.renewed || s.installation != bridge.Outdated && s.installation != bridge.Broken {
		return
	}
	s.renewed = true
	// A failure leaves the state as it is, which Overview shows.
	_ = s.Locked(ctx, func() error {
		if installed, err := bridge.Inspect(s.home); err != nil || installed == bridge.Absent {
			return err
		}
		return bridge.Install(s.home)
	})
}
