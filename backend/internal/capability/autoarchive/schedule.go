package autoarchive

import (
	"context"
	"fmt"
	"slices"
	"time"

	"dsh-keeper/backend/internal/change"
	"dsh-keeper/backend/internal/store/state"
	"dsh-keeper/backend/internal/wording"
)

// shortestSleep is the gap between two looks that means that the computer slept.
const shortestSleep = time.Minute

// NextRun gives when the schedule's next run is due, or the zero time while it is off.
func NextRun(settings state.Settings, lastRunAt int64, now time.Time) time.Time {
	if !settings.HasSchedule() {
		return time.Time{}
	}
	last := time.UnixMilli(lastRunAt)
	next := last.Add(time.Duration(settings.AutoArchiveCheckMinutes) * time.Minute)
	// A last run in the future comes from a clock that has been set back.
	if next.Before(now) || last.After(now) {
		return now
	}
	return next
}

// Alarm says when a process should start a scheduled run. It goes by the wall clock, because timers stop in sleep.
type Alarm struct {
	// Delay is how long DSH and the drives are given after a start or a sleep.
	Delay time.Duration

	lastLook, notBefore time.Time
	// owedSince is when something called for a run ahead of the schedule.
	owedSince time.Time
}

// Look is called every few seconds, to notice a sleep or a clock that was set back.
func (a *Alarm) Look(now time.Time) {
	now = now.Round(0)
	if gap := now.Sub(a.lastLook); gap > shortestSleep || gap < 0 {
		if a.notBefore = now.Add(a.Delay); !a.lastLook.IsZero() {
			a.Owe(now)
		}
	}
	a.lastLook = now
}

// Owe calls for a run, unless some process has made one since.
func (a *Alarm) Owe(now time.Time) { a.owedSince = now }

// Rest follows a try, however long that took. It keeps a run that cannot be recorded from being tried at every look.
func (a *Alarm) Rest(now time.Time, pause time.Duration) {
	a.lastLook, a.notBefore = now.Round(0), now.Round(0).Add(pause)
}

// Rings says whether a run is due.
func (a *Alarm) Rings(settings state.Settings, lastRunAt int64, now time.Time) bool {
	next := NextRun(settings, lastRunAt, now)
	if next.IsZero() || now.Before(a.notBefore) {
		return false
	}
	return !next.After(now) || lastRunAt < a.owedSince.UnixMilli()
}

// Scheduler makes the scheduled runs. It remembers enough that a look at the clock opens no file.
type Scheduler struct {
	*change.Engine
	Alarm Alarm
	// Retry is the pause after a try.
	Retry time.Duration

	settings  state.Settings
	lastRunAt int64
	// putOff says that the last run could not reach DSH.
	putOff       bool
	observeAfter time.Time
	lastFailure  string
}

func (s *Scheduler) readSchedule() (state.History, error) {
	history, err := state.ReadHistory(s.Layout())
	s.settings, _ = state.ReadSettings(s.Layout())
	s.lastRunAt = history.LastRunAt
	return history, err
}

func (s *Scheduler) isDue() bool { return s.Alarm.Rings(s.settings, s.lastRunAt, time.Now()) }

// FollowArchive notes an unarchive in DSH itself when it happens, once this home has had a run.
func (s *Scheduler) FollowArchive(ctx context.Context) {
	history, err := s.readSchedule()
	now := time.Now()
	if err != nil || history.LastRunAt == 0 || now.Before(s.observeAfter) || !Observe(&history, s.Catalog.Last(), now) {
		return
	}
	// Taking the lock counts as a change, so a file that cannot be written would be tried without end.
	if UpdateHistory(ctx, s.Engine, func(*state.History, *change.State) {}) != nil {
		s.observeAfter = now.Add(s.Retry)
	}
}

// RunIfDue makes a scheduled run, and gives what to report. One that DSH's state refused is made up for once DSH is reachable.
func (s *Scheduler) RunIfDue(ctx context.Context, now time.Time, reachable, notYet bool) (items []change.Result) {
	s.Alarm.Look(now)
	if s.putOff && reachable {
		s.putOff = false
		s.Alarm.Owe(now)
	}
	if notYet || !s.isDue() {
		return nil
	}
	var failure error
	// If another process is making a run, there is nothing to do or to report.
	_ = Alone(ctx, s.Engine, func() error {
		// Another process may just have made this run.
		if _, failure = s.readSchedule(); failure == nil && s.isDue() {
			plan, err := s.Apply(ctx, &Request{Scheduled: true, PreviewOnly: s.settings.AutoArchivePreviewOnly}, nil)
			items, failure = plan.Items, err
		}
		return nil
	})
	if failure != nil && ctx.Err() == nil && failure.Error() != s.lastFailure {
		items = append(items, (&change.Item{Action: Name, Status: change.Failed, Why: wording.Of(failure)}).Result())
	}
	s.lastFailure = fmt.Sprint(failure)
	s.Alarm.Rest(time.Now(), s.Retry)
	// A try that finds nothing due must not forget the run that is still owed.
	if !reachable && slices.ContainsFunc(items, func(item change.Result) bool { return item.Status == change.Skipped }) {
		s.putOff = true
	}
	return items
}
