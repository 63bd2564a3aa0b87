package keeper

import (
	"context"
	"runtime"
	"runtime/debug"
	"sync"
	"time"

	"dsh-keeper/backend/internal/bridge"
	"dsh-keeper/backend/internal/capability/alerts"
	"dsh-keeper/backend/internal/capability/autoarchive"
	"dsh-keeper/backend/internal/capability/connection"
	"dsh-keeper/backend/internal/capability/health"
	"dsh-keeper/backend/internal/capability/queue"
	"dsh-keeper/backend/internal/capability/remove"
	"dsh-keeper/backend/internal/capability/restore"
	"dsh-keeper/backend/internal/capability/startup"
	"dsh-keeper/backend/internal/catalog"
	"dsh-keeper/backend/internal/wording"
)

type timing struct {
	pace catalog.Pace
	// firstCheck lets DSH and Keeper finish starting. Later checks wait for recheck after a change.
	firstCheck, recheck time.Duration
	hostGone, retry     time.Duration
	// answer is how long a running DSH may take to load the bridge, and grace how long a fault lasts before a warning.
	answer, grace time.Duration
	// reindex is the least time between two updates of the index that nobody waits for.
	reindex time.Duration
	// minUptime is how long DSH must have run before its start counts as good.
	minUptime time.Duration
}

var usualTiming = timing{
	pace: catalog.UsualPace, firstCheck: 8 * time.Second, recheck: 2 * time.Second, hostGone: 10 * time.Second, retry: time.Minute,
	answer: 10 * time.Second, grace: 20 * time.Second, reindex: 30 * time.Second, minUptime: 15 * time.Second,
}

// restAfter is how long after a check Keeper counts as idle.
const restAfter = 3 * time.Second

// server has the capabilities' background parts, calls each at its time, and turns what they give into events.
type server struct {
	*Service
	emit        func(Event)
	hostChanged catalog.Signal

	monitor   connection.Monitor
	queue     queue.Runner
	scheduler autoarchive.Scheduler
	witness   startup.Witness

	// These keep an event or a line of the log from coming twice.
	reported, returned map[string]bool
	loggedState        string
}

// Serve follows the home and DSH, checks and indexes the home, and runs the queue, auto-archive and backups when it may, until ctx ends.
// It calls emit from several goroutines, so that no alert waits for other work.
func (s *Service) Serve(ctx context.Context, emit func(Event)) error {
	t, woken := s.timing, make(catalog.Signal, 1)
	parts := &server{
		Service: s, emit: s.logged(emit), hostChanged: make(catalog.Signal, 1),
		monitor: connection.Monitor{Grace: t.grace},
		queue: queue.Runner{
			Engine: s.Engine, KeptForUndo: remove.KeptForUndo,
			HostGone: t.hostGone, HostSeen: time.Now(), Pause: t.pace.LookForHost, Retry: t.retry,
		},
		scheduler: autoarchive.Scheduler{Engine: s.Engine, Alarm: autoarchive.Alarm{Delay: t.firstCheck}, Retry: t.retry},
		witness:   startup.Witness{Service: s.Startup, MinUptime: t.minUptime},
	}
	var background sync.WaitGroup
	defer s.Alerts.Tracker.Store(nil)
	defer background.Wait()
	background.Go(func() { s.Catalog.Watch(ctx, woken) })
	background.Go(func() { s.Search.KeepIndexed(ctx, t.reindex, s.Usage.EnterRead) })
	parts.followDSH(ctx, &background)
	// A slow drive must not hold up the loop.
	background.Go(func() {
		s.Backups.KeepBackedUp(ctx, t.firstCheck, t.retry, func(news []*wording.Reason) {
			parts.emit(Event{Kind: EventBackupWarned, Warnings: news})
		})
	})
	parts.loop(ctx, woken)
	return nil
}

func (s *server) loop(ctx context.Context, woken catalog.Signal) {
	var gathered, rested <-chan time.Time
	look := time.After(s.timing.pace.LookForHost)
	check, pause := time.After(s.timing.firstCheck), s.timing.pace.Burst
	for {
		select {
		case <-ctx.Done():
			return
		case <-woken:
			if gathered == nil {
				gathered = time.After(pause)
			}
		case <-gathered:
			began := time.Now()
			s.takeInChange(ctx)
			gathered, pause = nil, s.timing.pace.AfterChange(time.Since(began))
			if check == nil {
				check = time.After(s.timing.recheck)
			}
		case <-check:
			check, rested = nil, time.After(restAfter)
			s.check(ctx)
		case <-rested:
			ReleaseMemory()
		case <-s.hostChanged:
			s.doDueWork(ctx)
		case <-look:
			began := time.Now()
			s.doDueWork(ctx)
			if look = time.After(s.timing.pace.AfterLook(time.Since(began))); s.queue.HasWork() {
				look = time.After(s.timing.pace.LookForHost)
			}
		}
	}
}

// followDSH starts the goroutines that hear DSH. They never wait for the loop, which a long change can hold up.
func (s *server) followDSH(ctx context.Context, background *sync.WaitGroup) {
	tracker := alerts.New(s.Catalog)
	tracker.Configure(alerts.OptionsOf(s.Settings.Get()))
	s.Alerts.Tracker.Store(tracker)

	background.Go(func() {
		tracker.Run(ctx, func() { s.emit(Event{Kind: EventReady}) }, func(alert alerts.Alert) { s.emit(Event{Kind: EventAlert, Alert: alert}) })
	})
	background.Go(func() {
		bridge.Follow(ctx, s.Layout(), func(event bridge.Event) {
			tracker.Hear(event)
			switch event.Kind {
			case bridge.ArchivedInDSH:
				background.Go(func() { s.report(EventSnapshotsRecycled, remove.AfterArchiveInDSH(ctx, s.Engine, event.Session)) })
			case bridge.Connected, bridge.Disconnected, bridge.Activity, bridge.Approval, bridge.Question, bridge.PlanReview, bridge.Resolved:
				s.hostChanged.Raise()
			}
		})
	})
}

func (s *server) takeInChange(ctx context.Context) {
	summary, err := s.Overview.Read(ctx)
	if err != nil {
		return
	}
	s.logState(summary)
	s.queue.Note(ctx, summary.Queue)
	s.Alerts.Tracker.Load().Configure(alerts.OptionsOf(summary.Settings))
	s.emit(Event{Kind: EventChanged})
	s.Search.Changed.Raise()
	s.monitor.Note(ctx, s.Bridge, bridge.State(summary.Bridge))
	s.Bridge.TellPage(ctx)
	s.warn(ctx)
	s.scheduler.FollowArchive(ctx)
	if fresh := unseen(&s.returned, s.Bin.Returned(ctx), func(entry restore.BinEntry) string { return entry.Entry }); len(fresh) > 0 {
		s.emit(Event{Kind: EventReturned, Entries: fresh})
	}
}

func (s *server) doDueWork(ctx context.Context) {
	now := time.Now()
	status := s.Catalog.LookForHost(ctx)
	reachable, notYet := s.queue.Look(status, now)
	s.witness.Look(ctx, status, now)
	if s.monitor.Suspects() {
		s.warn(ctx)
	}
	s.report(EventAutoArchived, s.scheduler.RunIfDue(ctx, now, reachable, notYet))
	s.Checkpoints.TidyWhileServing(ctx, now)
	var told time.Time
	s.report(EventQueueRan, s.queue.RunIfDue(ctx, now, func(int, int) {
		if time.Since(told) >= 2*s.timing.pace.Burst {
			told = time.Now()
			s.emit(Event{Kind: EventQueueRunning})
		}
	}))
}

func (s *server) check(ctx context.Context) {
	if findings, err := s.Doctor.Check(ctx); err == nil {
		findings = health.NeedAttention(findings)
		s.emit(Event{Kind: EventChecked, Findings: findings, New: len(unseen(&s.reported, findings, catalog.Finding.Key))})
	}
}

func (s *server) warn(ctx context.Context) {
	if fresh := s.monitor.Record(ctx, s.Bridge); len(fresh) > 0 {
		s.emit(Event{Kind: EventWarned, Warnings: fresh})
	}
}

// ReleaseMemory gives back what work on a large home needed, for which Go would take minutes.
func ReleaseMemory() {
	// Pools let go at a second collection.
	runtime.GC()
	debug.FreeOSMemory()
}
