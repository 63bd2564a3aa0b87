package keeper

import (
	"context"
	"fmt"
	"slices"
	"time"

	"dsh-keeper/backend/internal/change"
	"dsh-keeper/backend/internal/jsonx"
)

func (s *watcher) doDueWork(ctx context.Context) {
	now := time.Now()
	status, way := s.Catalog.LookForHost(ctx), HostUnbridged
	if !status.Stopped {
		s.hostSeen = now
	}
	if status.Bridge != nil {
		way = fmt.Sprint(status.Bridge.PID, status.Bridge.Can)
	} else if now.Sub(s.hostSeen) >= s.timing.hostGone {
		way = HostStopped
	}
	if way != s.way {
		s.way, s.notBefore = way, time.Time{}
	}
	// No file changes when another process dies in the middle of a change. Only its lock goes.
	if !s.queued && s.IsInterrupted() {
		s.Catalog.Invalidate()
	}
	s.witness.Look(ctx, status, now)
	if s.monitor.Suspects() {
		s.warn(ctx)
	}
	// A DSH that has only just gone may be restarting, and what the user queued comes first.
	notYet := status.Stopped && way == HostUnbridged || s.queued && way != HostUnbridged && !now.Before(s.notBefore)
	if items := s.scheduler.RunIfDue(ctx, now, way != HostUnbridged, notYet); len(items) > 0 {
		s.emit(Event{Kind: EventAutoArchived, Items: items})
	}
	s.Checkpoints.TidyWhileServing(ctx, now)
	if now.Before(s.notBefore) {
		return
	}
	if s.queued && way != HostUnbridged {
		s.runQueue(ctx)
	} else if slices.ContainsFunc(s.undoEnds, now.After) {
		s.undoEnds, s.notBefore = nil, now.Add(s.timing.lookForHost)
		if s.ExpireUndo(ctx, now) != nil {
			s.notBefore = now.Add(s.timing.retry)
		}
	}
}

func (s *watcher) runQueue(ctx context.Context) {
	s.queued = false
	var told time.Time
	items, err := s.RunQueue(ctx, func(int, int) {
		if time.Since(told) >= 2*s.timing.burst {
			told = time.Now()
			s.emit(Event{Kind: EventQueueRunning})
		}
	})
	stillQueued := func(item change.Result) bool { return item.Status == change.Queued }
	if slices.ContainsFunc(items, stillQueued) {
		s.notBefore = time.Now().Add(s.timing.retry)
	}
	items = slices.DeleteFunc(items, stillQueued)
	var failure string
	if err != nil || slices.ContainsFunc(items, func(item change.Result) bool { return item.Status == change.Failed }) {
		failure = fmt.Sprint(err, jsonx.List(items, func(item change.Result) string { return item.ID + item.Status }))
		s.notBefore = time.Now().Add(s.timing.retry)
	}
	if len(items) > 0 && (failure == "" || failure != s.lastFailure) {
		s.emit(Event{Kind: EventQueueRan, Items: items})
	}
	s.lastFailure = failure
	s.Catalog.Invalidate()
}
