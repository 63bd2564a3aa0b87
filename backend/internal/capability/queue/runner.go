// Package queue runs the queued changes by itself once DSH's state allows, and clears away what an ended Undo leaves.
package queue

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"time"

	"dsh-keeper/backend/internal/change"
	"dsh-keeper/backend/internal/jsonx"
	"dsh-keeper/backend/internal/system/host"
)

// Runner remembers enough that a look opens no file.
type Runner struct {
	*change.Engine
	// HostGone is how long DSH must have been gone, so that a restart is not disturbed.
	HostGone time.Duration
	// HostSeen is when DSH last ran, or when the Runner began.
	HostSeen time.Time
	// Pause follows work that was done, and Retry work that could not be.
	Pause, Retry time.Duration
	// KeptForUndo gives when each entry that is kept for an Undo expires.
	KeptForUndo func(*change.State) (map[string]time.Time, error)

	// way sums up how changes reach DSH, and is empty if they do not. When it changes, what could not run is tried again at once.
	way         string
	notBefore   time.Time
	queued      bool
	undoEnds    []time.Time
	lastFailure string
}

// Note takes in what waits, after a change to the home.
func (r *Runner) Note(ctx context.Context, queue change.Queue) {
	r.queued = len(queue.Items)+queue.Interrupted > 0
	if current, err := r.CurrentState(ctx); err == nil {
		due, _ := r.KeptForUndo(current)
		r.undoEnds = slices.Collect(maps.Values(due))
	}
}

// HasWork says whether a change is queued or was interrupted.
func (r *Runner) HasWork() bool { return r.queued }

// Look takes in DSH's state. It says whether changes reach DSH, and whether scheduled ones should wait.
func (r *Runner) Look(status host.Status, now time.Time) (reachable, notYet bool) {
	if !status.Stopped {
		r.HostSeen = now
	}
	var way string
	if status.Bridge != nil {
		way = fmt.Sprint(status.Bridge.PID, status.Bridge.Can)
	} else if now.Sub(r.HostSeen) >= r.HostGone {
		way = "stopped"
	}
	if way != r.way {
		r.way, r.notBefore = way, time.Time{}
	}
	// No file changes when another process dies in the middle of a change. Only its lock goes.
	if !r.queued && r.IsInterrupted() {
		r.Catalog.Invalidate()
	}
	// A DSH that has only just gone may be restarting, and what the user queued comes first.
	return way != "", status.Stopped && way == "" || r.queued && way != "" && !now.Before(r.notBefore)
}

// RunIfDue gives the results to report. It leaves out a failure that is the same as the last.
func (r *Runner) RunIfDue(ctx context.Context, now time.Time, progress change.Progress) []change.Result {
	switch {
	case now.Before(r.notBefore):
	case r.queued && r.way != "":
		return r.run(ctx, progress)
	case slices.ContainsFunc(r.undoEnds, now.After):
		r.undoEnds, r.notBefore = nil, now.Add(r.Pause)
		if r.ExpireUndo(ctx, now) != nil {
			r.notBefore = now.Add(r.Retry)
		}
	}
	return nil
}

func (r *Runner) run(ctx context.Context, progress change.Progress) []change.Result {
	defer r.Catalog.Invalidate()
	r.queued = false
	all, err := r.RunQueue(ctx, progress)
	ended := slices.DeleteFunc(slices.Clone(all), func(item change.Result) bool { return item.Status == change.Queued })
	var failure string
	if err != nil || slices.ContainsFunc(ended, func(item change.Result) bool { return item.Status == change.Failed }) {
		failure = fmt.Sprint(err, jsonx.List(ended, func(item change.Result) string { return item.ID + item.Status }))
	}
	if failure != "" || len(ended) < len(all) {
		r.notBefore = time.Now().Add(r.Retry)
	}
	if failure != "" && failure == r.lastFailure {
		return nil
	}
	r.lastFailure = failure
	return ended
}
