package keeper

import (
	"context"
	"fmt"
	"slices"
	"time"

	"dsh-keeper/backend/internal/capability/autoarchive"
	"dsh-keeper/backend/internal/change"
	"dsh-keeper/backend/internal/store/state"
	"dsh-keeper/backend/internal/wording"
)

// schedule is what Serve remembers of auto-archive, so that a look at the clock opens no file.
type schedule struct {
	alarm     autoarchive.Alarm
	settings  state.Settings
	lastRunAt int64
	// putOff says that the last run could not reach DSH.
	putOff       bool
	observeAfter time.Time
	lastFailure  string
}

func (s *server) readSchedule() (state.History, error) {
	history, err := state.ReadHistory(s.home)
	s.schedule.settings, s.schedule.lastRunAt = s.Settings(), history.LastRunAt
	return history, err
}

func (s *schedule) isDue() bool { return s.alarm.Rings(s.settings, s.lastRunAt, time.Now()) }

// followArchive notes an unarchive in DSH itself when it happens, once this home has had a run.
func (s *server) followArchive(ctx context.Context) {
	history, err := s.readSchedule()
	now := time.Now()
	if err != nil || history.LastRunAt == 0 || now.Before(s.schedule.observeAfter) || !autoarchive.Observe(&history, s.catalog.Last(), now) {
		return
	}
	// Taking the lock counts as a change, so a file that cannot be written would be tried without end.
	if s.observe(ctx, func(*state.History, *change.Scene) {}) != nil {
		s.schedule.observeAfter = now.Add(s.timing.retry)
	}
}

// runIfDue makes a scheduled run. One that DSH's state refused is made up for as soon as there is a way.
func (s *server) runIfDue(ctx context.Context, now time.Time, notYet bool) {
	s.schedule.alarm.Look(now)
	if s.schedule.putOff && s.way != HostUnbridged {
		s.schedule.putOff = false
		s.schedule.alarm.Owe(now)
	}
	if notYet || !s.schedule.isDue() {
		return
	}
	var items []Item
	var failure error
	// If another process is making a run, there is nothing to do or to report.
	_ = s.aloneInRun(ctx, func() error {
		// Another process may just have made this run.
		if _, failure = s.readSchedule(); failure == nil && s.schedule.isDue() {
			items, failure = s.runScheduled(ctx)
		}
		return nil
	})
	if failure != nil && ctx.Err() == nil && failure.Error() != s.schedule.lastFailure {
		items = append(items, itemOf(&change.Item{Action: ActionAutoArchive, Status: StatusFailed, Why: wording.Of(failure)}))
	}
	s.schedule.lastFailure = fmt.Sprint(failure)
	s.schedule.alarm.Rest(time.Now(), s.timing.retry)
	// A try that finds nothing due must not forget the run that is still owed.
	if s.way == HostUnbridged && slices.ContainsFunc(items, func(item Item) bool { return item.Status == StatusSkipped }) {
		s.schedule.putOff = true
	}
	if len(items) > 0 {
		s.emit(Event{Kind: EventAutoArchived, Items: items})
	}
}

func (s *server) runScheduled(ctx context.Context) ([]Item, error) {
	request := change.Request{Action: ActionAutoArchive, Kind: autoarchive.Scheduled}
	if s.schedule.settings.AutoArchivePreviewOnly {
		return s.recordPreview(ctx, request)
	}
	return s.runAndRecord(ctx, autoarchive.Scheduled, func() ([]*change.Item, error) { return s.engine.Apply(ctx, request, nil, nil) })
}
