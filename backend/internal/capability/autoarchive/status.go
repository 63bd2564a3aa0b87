package autoarchive

import (
	"context"
	"slices"
	"time"

	"dsh-keeper/backend/internal/catalog"
	"dsh-keeper/backend/internal/change"
	"dsh-keeper/backend/internal/jsonx"
	"dsh-keeper/backend/internal/store/state"
	"dsh-keeper/backend/internal/wording"
)

// Service reports on the runs in one home.
type Service struct{ *change.Engine }

// Status is the schedule, and what the rules make of each conversation.
type Status struct {
	LastRunAt *int64 `json:"lastRunAt"`
	// NextRunAt is null while the schedule is off.
	NextRunAt *int64 `json:"nextRunAt"`
	// Conversations are in the order in which runs take them.
	Conversations []Verdict `json:"conversations"`
}

// Run is one run of auto-archive.
type Run struct {
	ID string `json:"id"`
	At int64  `json:"at"`
	// Mode is manual, scheduled or preview.
	Mode  string          `json:"mode"`
	Items []change.Result `json:"items"`
	// Remaining counts what was due too, but over the limit.
	Remaining int `json:"remaining"`
	// Restorable are the conversations that it archived and that still are.
	Restorable []string `json:"restorable"`
	// Problem is Why as an English sentence: why the run could not be planned.
	Problem *string         `json:"problem"`
	Why     *wording.Reason `json:"why"`
}

// Status judges every conversation as a run would now.
func (s *Service) Status(ctx context.Context) (Status, error) {
	current, err := s.CurrentState(ctx)
	if err != nil {
		return Status{}, err
	}
	history, err := state.ReadHistory(s.Layout())
	if err != nil {
		return Status{}, err
	}
	verdicts := Assess(ctx, current, history, JobsOf(current.Settings, Request{}))
	for i := range verdicts {
		verdicts[i].Reason = verdicts[i].Why.Sentence()
	}
	status := Status{LastRunAt: jsonx.OrNull(history.LastRunAt), Conversations: verdicts}
	if next := NextRun(current.Settings, history.LastRunAt, time.Now()); !next.IsZero() {
		status.NextRunAt = jsonx.OrNull(next.UnixMilli())
	}
	return status, nil
}

// History gives the last 30 runs, the latest first.
func (s *Service) History(ctx context.Context) ([]Run, error) {
	view, err := s.Catalog.View(ctx)
	if err != nil {
		return nil, err
	}
	history, err := state.ReadHistory(s.Layout())
	return jsonx.List(history.Runs, func(run state.Run) Run { return runOf(view, run) }), err
}

func runOf(view *catalog.View, stored state.Run) Run {
	run := Run{
		ID: stored.ID, At: stored.At, Mode: stored.Mode, Remaining: stored.Remaining, Restorable: []string{},
		Problem: stored.Failure.Sentence(), Why: stored.Failure,
	}
	run.Items = jsonx.List(stored.Items, func(was state.RunItem) change.Result {
		item := &change.Item{ID: was.ID, Action: was.Action, Status: was.Status, Why: was.Why}
		if c := view.Find(was.ID); c != nil {
			if item.Title = c.Title; c.Archived && was.Action == change.Archive && was.Status == change.Done {
				run.Restorable = append(run.Restorable, c.ID)
			}
		}
		return item.Result()
	})
	return run
}

// Restorable gives what a run archived and is still archived. The unique start of the run's id will do.
func (s *Service) Restorable(ctx context.Context, typed string) ([]string, error) {
	runs, err := s.History(ctx)
	if err != nil {
		return nil, err
	}
	id, err := catalog.MatchID(slices.Sorted(slices.Values(jsonx.List(runs, func(run Run) string { return run.ID }))), typed)
	if err != nil {
		return nil, err
	}
	at := slices.IndexFunc(runs, func(run Run) bool { return run.ID == id })
	if at < 0 {
		return nil, wording.New("auto-no-run", "id", typed)
	}
	return runs[at].Restorable, nil
}
