package autoarchive

import (
	"time"

	"dsh-keeper/backend/internal/store/state"
)

// shortestSleep is the gap between two looks that means that the computer slept.
const shortestSleep = time.Minute

func isScheduled(settings state.Settings) bool {
	return settings.AutoArchive || settings.AutoDropCache || settings.AutoCleanSnapshots
}

// NextRun gives when the schedule's next run is due, or the zero time while it is off.
func NextRun(settings state.Settings, lastRunAt int64, now time.Time) time.Time {
	if !isScheduled(settings) {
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
