package keeper

import (
	"context"
	"fmt"
	"maps"
	"runtime"
	"runtime/debug"
	"slices"
	"sync"
	"time"

	"dsh-keeper/backend/internal/bridge"
	"dsh-keeper/backend/internal/capability/alerts"
	"dsh-keeper/backend/internal/capability/autoarchive"
	"dsh-keeper/backend/internal/capability/connection"
	"dsh-keeper/backend/internal/capability/health"
	"dsh-keeper/backend/internal/capability/remove"
	"dsh-keeper/backend/internal/capability/restore"
	"dsh-keeper/backend/internal/capability/startup"
	"dsh-keeper/backend/internal/catalog"
	"dsh-keeper/backend/internal/jsonx"
	"dsh-keeper/backend/internal/system/logbook"
	"dsh-keeper/backend/internal/wording"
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
	// minUptime is how long DSH must have run before its start counts as good.
	minUptime time.Duration
}

var usualTiming = timing{
	burst: 150 * time.Millisecond, firstCheck: 8 * time.Second, recheck: 2 * time.Second,
	lookForHost: 2 * time.Second, hostGone: 10 * time.Second, retry: time.Minute,
	answer: 10 * time.Second, grace: 20 * time.Second, reindex: 30 * time.Second, minUptime: 15 * time.Second,
}

// restAfter is how long after a check Keeper counts as idle.
const restAfter = 3 * time.Second

// Serve follows the home and DSH, checks and indexes the home, and runs the queue, auto-archive and backups when it may, until ctx ends.
// It calls emit from several goroutines, so that no alert waits for other work.
func (s *Service) Serve(ctx context.Context, emit func(Event)) error {
	woken := make(catalog.Signal, 1)
	var watching sync.WaitGroup
	defer s.Alerts.Tracker.Store(nil)
	defer watching.Wait()
	watching.Go(func() { s.Catalog.Watch(ctx, woken) })
	watching.Go(func() { s.Search.KeepIndexed(ctx, s.timing.reindex, s.Usage.EnterRead) })

	loop := watcher{Service: s, emit: s.logged(emit), hostSeen: time.Now(), hostChanged: make(catalog.Signal, 1)}
	loop.monitor.Grace = s.timing.grace
	loop.scheduler = autoarchive.Scheduler{Engine: s.Engine, Alarm: autoarchive.Alarm{Delay: s.timing.firstCheck}, Retry: s.timing.retry}
	loop.witness = startup.Witness{Service: s.Startup, MinUptime: s.timing.minUptime}
	loop.followDSH(ctx, &watching)
	watching.Go(func() { loop.keepBackedUp(ctx) })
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
			loop.takeInChange(ctx)
			gathered, pause = nil, s.timing.pauseAfterChange(time.Since(began))
			if check == nil {
				check = time.After(s.timing.recheck)
			}
		case <-check:
			check, rested = nil, time.After(restAfter)
			loop.check(ctx)
		case <-rested:
			ReleaseMemory()
		case <-loop.hostChanged:
			loop.doDueWork(ctx)
		case <-look:
			began := time.Now()
			loop.doDueWork(ctx)
			if look = time.After(s.timing.pauseAfterLook(time.Since(began))); loop.queued {
				look = time.After(s.timing.lookForHost)
			}
		}
	}
}

// pauseAfterChange keeps a huge home in which DSH keeps writing from keeping a core busy.
func (t timing) pauseAfterChange(took time.Duration) time.Duration {
	return min(max(t.burst, 5*took), 5*time.Second)
}

// pauseAfterLook keeps the looks for DSH to a small share of a core, also among many processes or conversations.
func (t timing) pauseAfterLook(took time.Duration) time.Duration {
	return min(max(t.lookForHost, 500*took), 3*t.lookForHost)
}

// watcher is what Serve remembers, so that it reads nothing while nothing changes and reports nothing twice.
type watcher struct {
	*Service
	emit func(Event)

	reported, returned map[string]bool
	lastFailure        string
	loggedState        string

	installation bridge.State
	renewed      bool
	monitor      connection.Monitor

	hostChanged catalog.Signal
	// way sums up how changes reach DSH. When it changes, what could not run is tried again at once.
	way       string
	hostSeen  time.Time
	queued    bool
	undoEnds  []time.Time
	notBefore time.Time

	scheduler autoarchive.Scheduler
	witness   startup.Witness
}

func (s *watcher) takeInChange(ctx context.Context) {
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
	s.Alerts.Tracker.Load().Configure(alerts.OptionsOf(overview.Settings))
	s.installation = bridge.State(overview.Bridge)
	s.emit(Event{Kind: EventChanged})
	s.Search.Changed.Raise()
	s.renewBridge(ctx)
	s.Bridge.TellPage(ctx)
	s.warn(ctx)
	s.scheduler.FollowArchive(ctx)

	entries, _ := s.Bin.List(ctx)
	entries = slices.DeleteFunc(entries, func(entry restore.BinEntry) bool { return entry.State != restore.EntryReturned })
	if fresh := unseen(&s.returned, entries, func(entry restore.BinEntry) string { return entry.Entry }); len(fresh) > 0 {
		s.emit(Event{Kind: EventReturned, Entries: fresh})
	}
}

func (s *watcher) check(ctx context.Context) {
	findings, err := s.Doctor.Check(ctx)
	if err != nil {
		return
	}
	findings = slices.DeleteFunc(findings, func(f catalog.Finding) bool { return f.Kind == health.Ghost && f.Advice == catalog.Manual })
	fresh := unseen(&s.reported, findings, func(f catalog.Finding) string {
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
func (s *watcher) renewBridge(ctx context.Context) {
	if s.renewed || s.installation != bridge.Outdated && s.installation != bridge.Broken {
		return
	}
	s.renewed = true
	// A failure leaves the state as it is, which Overview shows.
	_ = s.Bridge.Renew(ctx)
}

func (s *watcher) warn(ctx context.Context) {
	if fresh := s.monitor.Record(ctx, s.Bridge, s.installation != bridge.Absent); len(fresh) > 0 {
		s.emit(Event{Kind: EventWarned, Warnings: fresh})
	}
}

// logState notes DSH's state, the bridge's and the home's troubles, whenever they differ from the last ones.
func (s *watcher) logState(overview Overview) {
	troubles := jsonx.List(slices.Concat(overview.Problems, overview.Warnings), func(why *wording.Reason) string { return why.Code })
	state := []any{
		"dsh", overview.Host.State, "why", overview.Host.Why.Code, "bridge", overview.Bridge,
		"queued", len(overview.Queue.Items), "interrupted", overview.Queue.Interrupted, "troubles", troubles,
	}
	if summary := fmt.Sprint(state); summary != s.loggedState {
		s.loggedState = summary
		s.User.Log.Info("state", state...)
	}
}

// logged notes the events that are neither a state nor a change.
func (s *Service) logged(emit func(Event)) func(Event) {
	return func(event Event) {
		emit(event)
		switch alert := event.Alert; {
		case event.Kind == EventAlert && !alert.Repeat:
			s.User.Log.Info("alert", "kind", alert.Kind, "id", logbook.ID(alert.ID), "source", alert.Source)
		case event.Kind == EventChecked && event.New > 0:
			stopsDSH := slices.ContainsFunc(event.Findings, func(finding catalog.Finding) bool { return finding.StopsDSH })
			s.User.Log.Info("check", "findings", len(event.Findings), "new", event.New, "stopsDsh", stopsDSH)
		}
	}
}

// ReleaseMemory gives back what work on a large home needed, for which Go would take minutes.
func ReleaseMemory() {
	// Pools let go at a second collection.
	runtime.GC()
	debug.FreeOSMemory()
}
