package autoarchive

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/gofrs/flock"
	"github.com/google/uuid"

	"dsh-keeper/backend/internal/change"
	"dsh-keeper/backend/internal/store/state"
	"dsh-keeper/backend/internal/wording"
)

// apply records a run in the history.
func apply(ctx context.Context, engine *change.Engine, request change.Request, work func() ([]*change.Item, error)) (items []*change.Item, err error) {
	asked, mode := request.(*Request), Manual
	if asked.PreviewOnly {
		mode, work = Previewed, func() ([]*change.Item, error) {
			items, _, err := engine.PreviewItems(ctx, request)
			return items, err
		}
	} else if asked.Scheduled {
		mode = Scheduled
	}
	if asked.Scheduled {
		return runAndRecord(ctx, engine, mode, work)
	}
	err = Alone(ctx, engine, func() error {
		items, err = runAndRecord(ctx, engine, mode, work)
		return err
	})
	return items, err
}

// Alone refuses while any process makes a run. The engine's lock is not held from a run's plan to its record.
func Alone(ctx context.Context, engine *change.Engine, run func() error) error {
	lock := flock.New(engine.Layout().Keeper("auto-archive.lock"))
	defer func() { _ = lock.Close() }()
	err := engine.Locked(ctx, func() error {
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
func runAndRecord(ctx context.Context, engine *change.Engine, mode string, work func() ([]*change.Item, error)) ([]*change.Item, error) {
	run := state.Run{ID: uuid.NewString()[:8], At: time.Now().UnixMilli(), Mode: mode}
	err := UpdateHistory(ctx, engine, func(history *state.History, current *change.State) {
		for _, verdict := range Assess(ctx, current, *history, JobsOf(current.Settings, Request{})) {
			if verdict.State == Deferred {
				run.Remaining++
			}
		}
	})
	if err != nil {
		return nil, err
	}
	items, err := work()
	if len(items) == 0 && ctx.Err() != nil {
		return nil, ctx.Err()
	}
	change.Log(engine.User.Log, Name+"/"+mode, change.Results(items), err)
	run.Failure, run.Items = wording.Of(err), make([]state.RunItem, len(items))
	for i, item := range items {
		run.Items[i] = state.RunItem{ID: item.ID, Action: item.Action, Status: item.Status, Why: item.Why}
	}
	recordErr := UpdateHistory(context.WithoutCancel(ctx), engine, func(history *state.History, _ *change.State) { Record(history, run) })
	return items, cmp.Or(err, recordErr)
}

// UpdateHistory notes what was archived or brought back outside Keeper, and then lets edit add to the history.
func UpdateHistory(ctx context.Context, engine *change.Engine, edit func(*state.History, *change.State)) error {
	return editHistory(ctx, engine, func(history *state.History) error {
		current, err := engine.FreshState(ctx)
		if err == nil {
			Observe(history, current.View, current.Now)
			edit(history, current)
		}
		return err
	})
}

// NoteRestored starts the idle time anew of the conversations that these items brought back.
// A failure does not fail the restore: a history that cannot be read or written stops the runs too.
func NoteRestored(engine *change.Engine, items []*change.Item) {
	if ids := broughtBack(items); len(ids) > 0 {
		_ = editHistory(context.Background(), engine, func(history *state.History) error {
			back, now := make(map[string]bool, len(ids)), time.Now().UnixMilli()
			for _, id := range ids {
				history.Restored[id], back[id] = now, true
			}
			history.Archived = slices.DeleteFunc(history.Archived, func(id string) bool { return back[id] })
			return nil
		})
	}
}

func editHistory(ctx context.Context, engine *change.Engine, edit func(*state.History) error) error {
	return engine.Locked(ctx, func() error { return state.EditHistory(engine.Layout(), edit) })
}
