package keeper

import (
	"cmp"
	"context"
	"time"

	"github.com/gofrs/flock"
	"github.com/google/uuid"

	"dsh-keeper/backend/internal/capability/archive"
	"dsh-keeper/backend/internal/capability/autoarchive"
	"dsh-keeper/backend/internal/capability/remove"
	"dsh-keeper/backend/internal/change"
	"dsh-keeper/backend/internal/store/state"
	"dsh-keeper/backend/internal/wording"
)

const (
	// ActionAutoArchive is one run by the saved rules. Its Kind may name one job: ActionArchive,
	// ActionCleanSnapshots or ActionDropCache.
	ActionAutoArchive = autoarchive.Action
	// ActionDropCache is the action of a run's Item that drops a cache record.
	ActionDropCache = autoarchive.DropCache
)

func (s *Service) autoArchivePlanners() map[string]change.Planner {
	return map[string]change.Planner{ActionAutoArchive: autoarchive.Planner{Archive: archive.Plan, Snapshots: remove.PlanSnapshots}.Plan}
}

// noteRestored starts the idle time anew of the conversations that these items brought back. It takes the engine's lock.
// A failure does not fail the restore: a history that cannot be read or written stops the runs too.
func (s *Service) noteRestored(items []*change.Item) {
	if ids := autoarchive.BroughtBack(items); len(ids) > 0 {
		_ = s.editHistory(context.Background(), func(history *state.History) error {
			autoarchive.NoteRestored(history, ids, time.Now())
			return nil
		})
	}
}

func (s *Service) editHistory(ctx context.Context, edit func(*state.History) error) error {
	return s.engine.Locked(ctx, func() error { return state.EditHistory(s.home, edit) })
}

// observe notes what was archived or brought back behind Keeper's back.
func (s *Service) observe(ctx context.Context, then func(*state.History, *change.Scene)) error {
	return s.editHistory(ctx, func(history *state.History) error {
		view, err := s.catalog.Fresh(ctx)
		if err != nil {
			return err
		}
		scene, _ := s.engine.Scene(view)
		autoarchive.Observe(history, view, scene.Now)
		then(history, scene)
		return nil
	})
}

// runAutoArchive makes a run that the user asked for.
func (s *Service) runAutoArchive(ctx context.Context, request Request, keys []string, progress Progress) (plan Plan, err error) {
	err = s.aloneInRun(ctx, func() error {
		plan.Items, err = s.runAndRecord(ctx, autoarchive.Manual, func() ([]*change.Item, error) {
			return s.engine.Apply(ctx, change.Request(request), keys, progress)
		})
		return err
	})
	return plan, err
}

// PreviewRun is the window's Run now while Preview only is on: it records what a run would do, and changes nothing else.
func (s *Service) PreviewRun(ctx context.Context) (plan Plan, err error) {
	err = s.aloneInRun(ctx, func() error {
		plan.Items, err = s.recordPreview(ctx, change.Request{Action: ActionAutoArchive})
		return err
	})
	return plan, err
}

func (s *Service) recordPreview(ctx context.Context, request change.Request) ([]Item, error) {
	return s.runAndRecord(ctx, autoarchive.Previewed, func() ([]*change.Item, error) {
		items, _, err := s.engine.Preview(ctx, request)
		return items, err
	})
}

// aloneInRun refuses while any process makes a run. The engine's lock is not held from a run's plan to its record.
func (s *Service) aloneInRun(ctx context.Context, run func() error) error {
	lock := flock.New(s.home.Keeper("auto-archive.lock"))
	defer func() { _ = lock.Close() }()
	err := s.engine.Locked(ctx, func() error {
		alone, err := lock.TryLock()
		if err == nil && !alone {
			return wording.New("auto-running")
		}
		return err
	})
	if err != nil {
		return err
	}
	return run()
}

// runAndRecord writes the history first too, so that no run is made which could not be recorded.
func (s *Service) runAndRecord(ctx context.Context, mode string, work func() ([]*change.Item, error)) ([]Item, error) {
	run := state.Run{ID: uuid.NewString()[:8], At: time.Now().UnixMilli(), Mode: mode}
	err := s.observe(ctx, func(history *state.History, scene *change.Scene) {
		for _, verdict := range autoarchive.Assess(ctx, scene, *history, autoarchive.JobsOf(scene.Settings, "")) {
			if verdict.State == autoarchive.Deferred {
				run.Remaining++
			}
		}
	})
	if err != nil {
		return nil, err
	}
	items, err := work()
	if mode != autoarchive.Previewed {
		s.forgetRemoved(ctx, items)
	}
	if len(items) == 0 && ctx.Err() != nil {
		return nil, ctx.Err()
	}
	logChange(ActionAutoArchive+"/"+mode, each(items, itemOf), err)
	run.Failure = wording.Of(err)
	run.Items = each(items, func(item *change.Item) state.RunItem {
		return state.RunItem{ID: item.ID, Action: item.Action, Status: item.Status, Why: item.Why}
	})
	recordErr := s.observe(context.WithoutCancel(ctx), func(history *state.History, _ *change.Scene) { autoarchive.Record(history, run) })
	return each(items, itemOf), cmp.Or(err, recordErr)
}
