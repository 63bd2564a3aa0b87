package keeper

import (
	"context"
	"slices"
	"time"

	"dsh-keeper/backend/internal/capability/archive"
	"dsh-keeper/backend/internal/capability/autoarchive"
	"dsh-keeper/backend/internal/catalog"
	"dsh-keeper/backend/internal/change"
	"dsh-keeper/backend/internal/store/state"
	"dsh-keeper/backend/internal/wording"
)

// Deferred is the State of a conversation that is due, but over the limit of one run.
const Deferred = autoarchive.Deferred

// AutoArchive is the schedule, and what the rules make of each conversation.
type AutoArchive struct {
	LastRunAt *int64 `json:"lastRunAt"`
	// NextRunAt is null while the schedule is off.
	NextRunAt *int64 `json:"nextRunAt"`
	// Conversations are in the order in which runs take them.
	Conversations []Eligibility `json:"conversations"`
}

// Eligibility is what the rules make of one conversation.
type Eligibility struct {
	ID    string  `json:"id"`
	Title *string `json:"title"`
	// Action is the job that comes first: archive, clean-snapshots, or for an archived conversation drop-cache.
	Action string `json:"action"`
	// State is due, deferred (by the limit), waiting, protected or exempt. Reason is Why as an English sentence.
	State  string  `json:"state"`
	Reason *string `json:"reason"`
	Why    *Reason `json:"why"`
	// IdleSince is the latest of the last prompt, the last write to the log and the last restore.
	IdleSince *int64 `json:"idleSince"`
	DueAt     *int64 `json:"dueAt"`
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
	Problem *string `json:"problem"`
	Why     *Reason `json:"why"`
}

// AutoArchive judges every conversation as a run would now.
func (s *Service) AutoArchive(ctx context.Context) (AutoArchive, error) {
	current, err := s.CurrentState(ctx)
	if err != nil {
		return AutoArchive{}, err
	}
	history, err := state.ReadHistory(s.home)
	if err != nil {
		return AutoArchive{}, err
	}
	verdicts := autoarchive.Assess(ctx, current, history, autoarchive.JobsOf(current.Settings, autoarchive.Request{}))
	status := AutoArchive{LastRunAt: orNull(history.LastRunAt), Conversations: each(verdicts, func(v autoarchive.Verdict) Eligibility {
		why := wording.Of(v.Why)
		return Eligibility{
			ID: v.Conversation.ID, Title: orNull(v.Conversation.Title), Action: v.Action, State: v.State,
			Reason: why.Sentence(), Why: why, IdleSince: orNull(v.IdleSince), DueAt: orNull(v.DueAt),
		}
	})}
	if next := autoarchive.NextRun(current.Settings, history.LastRunAt, time.Now()); !next.IsZero() {
		status.NextRunAt = orNull(next.UnixMilli())
	}
	return status, nil
}

// History gives the last 30 runs, the latest first.
func (s *Service) History(ctx context.Context) ([]Run, error) {
	view, err := s.catalog.View(ctx)
	if err != nil {
		return nil, err
	}
	history, err := state.ReadHistory(s.home)
	return each(history.Runs, func(run state.Run) Run { return runOf(view, run) }), err
}

func runOf(view *catalog.View, stored state.Run) Run {
	run := Run{
		ID: stored.ID, At: stored.At, Mode: stored.Mode, Remaining: stored.Remaining, Restorable: []string{},
		Problem: stored.Failure.Sentence(), Why: stored.Failure,
	}
	run.Items = each(stored.Items, func(was state.RunItem) change.Result {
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

// RestoreOfRun gives the request that unarchives what a run archived. The unique start of the run's id will do.
func (s *Service) RestoreOfRun(ctx context.Context, typed string) (change.Request, error) {
	runs, err := s.History(ctx)
	if err != nil {
		return nil, err
	}
	id, err := match(slices.Sorted(slices.Values(each(runs, func(run Run) string { return run.ID }))), typed)
	if err != nil {
		return nil, err
	}
	at := slices.IndexFunc(runs, func(run Run) bool { return run.ID == id })
	if at < 0 {
		return nil, wording.New("auto-no-run", "id", typed)
	}
	return &archive.UnarchiveRequest{Selection: change.Selection{IDs: runs[at].Restorable}}, nil
}
