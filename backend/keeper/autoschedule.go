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
	if autoarchive.UpdateHistory(ctx, s.Engine, func(*state.History, *change.State) {}) != nil {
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
	var items []change.Result
	var failure error
	// If another process is making a run, there is nothing to do or to report.
	_ = autoarchive.Alone(ctx, s.Engine, func() error {
		// Another process may just have made this run.
		if _, failure = s.readSchedule(); failure == nil && s.schedule.isDue() {
			items, failure = s.runScheduled(ctx)
		}
		return nil
	})
	if failure != nil && ctx.Err() == nil && failure.Error() != s.schedule.lastFailure {
		items = append(items, (&change.Item{Action: autoarchive.Name, Status: change.Failed, Why: wording.Of(failure)}).Result())
	}
	s.schedule.lastFailure = fmt.Sprint(failure)
	s.schedule.alarm.Rest(time.Now(), s.timing.retry)
	// A try that finds nothing due must not forget the run that is still owed.
	if s.way == HostUnbridged && slices.ContainsFunc(items, func(item change.Result) bool { return item.Status == change.Skipped }) {
		s.schedule.putOff = true
	}
	if len(items) > 0 {
		s.emit(Event{Kind: EventAutoArchived, Items: items})
	}
}

func (s *server) runScheduled(ctx context.Context) (_ []change.Result, err error) {
	var plan change.Plan
	if request := (&autoarchive.Request{Scheduled: true}); s.schedule.settings.AutoArchivePreviewOnly {
		plan, err = autoarchive.RecordPreview(ctx, s.Engine, request)
	} else {
		plan, err = s.Apply(ctx, request, nil)
	}
	return plan.Items, err
}

// PreviewRun is the window's Run now while Preview only is on: it records what a run would do, and changes nothing else.
func (s *Service) PreviewRun(ctx context.Context) (plan change.Plan, err error) {
	err = autoarchive.Alone(ctx, s.Engine, func() error {
		plan, err = autoarchive.RecordPreview(ctx, s.Engine, &autoarchive.Request{})
		return err
	})
	return plan, err
}
