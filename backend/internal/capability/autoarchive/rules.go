// Package autoarchive judges conversations by the saved rules, plans a run, and says when the next one is due.
package autoarchive

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"dsh-keeper/backend/internal/catalog"
	"dsh-keeper/backend/internal/change"
	"dsh-keeper/backend/internal/dsh/layout"
	"dsh-keeper/backend/internal/dsh/registry"
	"dsh-keeper/backend/internal/jsonx"
	"dsh-keeper/backend/internal/store/state"
	"dsh-keeper/backend/internal/wording"
)

const day = 24 * time.Hour

// The states of a Verdict.
const (
	// Due is taken by the next run, and Deferred by a later one, because of the limit.
	Due      = "due"
	Deferred = "deferred"
	// Waiting has not been idle for long enough, or is in use.
	Waiting   = "waiting"
	Protected = "protected"
	// Exempt is left alone, however long it stays idle.
	Exempt = "exempt"
)

// Verdict is what the rules make of one conversation.
type Verdict struct {
	ID    string  `json:"id"`
	Title *string `json:"title"`
	// Action is the job that comes first: archive, clean-snapshots, or for an archived conversation drop-cache.
	Action string `json:"action"`
	// State is due, deferred (by the limit), waiting, protected or exempt. Reason is Why as an English sentence.
	State  string          `json:"state"`
	Reason *string         `json:"reason"`
	Why    *wording.Reason `json:"why"`
	// IdleSince is the latest of the last prompt, the last write to the log and the last restore.
	IdleSince *int64 `json:"idleSince"`
	DueAt     *int64 `json:"dueAt"`

	conversation *catalog.Conversation
}

// Jobs are the actions that a run may take.
type Jobs map[string]bool

// Assess judges every conversation that has a row of its own, in the order in which runs take them: archiving first,
// and the oldest first. It reads only the logs of those that the next run would archive.
func Assess(ctx context.Context, current *change.State, history state.History, jobs Jobs) []Verdict {
	restored := restoredAt(history, current.View, current.Now)
	verdicts := []Verdict{}
	for _, c := range current.Conversations {
		if c.IsListed() && !c.IsSubagent() {
			verdicts = append(verdicts, firstJob(current, c, jsonx.OrNull(idleSince(c, restored[c.ID])), jobs))
		}
	}
	slices.SortStableFunc(verdicts, func(a, b Verdict) int {
		return cmp.Or(cmp.Compare(a.Action, b.Action), cmp.Compare(jsonx.OrZero(a.IdleSince), jsonx.OrZero(b.IdleSince)))
	})
	limit, taken := current.Settings.AutoArchiveMaxPerRun, 0
	for i := range verdicts {
		verdict := &verdicts[i]
		if verdict.State != Due {
			continue
		}
		if taken == limit {
			verdict.State, verdict.Why = Deferred, wording.New("auto-deferred", "limit", strconv.Itoa(limit))
			continue
		}
		if verdict.Action == change.Archive {
			spareWorktree(ctx, current, verdict, jobs)
		}
		if verdict.State == Due {
			taken++
		}
	}
	return verdicts
}

// spareWorktree exempts a conversation that has one from archiving, which leaves it to the other job.
func spareWorktree(ctx context.Context, current *change.State, verdict *Verdict, jobs Jobs) {
	why := current.GuardWorktree(ctx, verdict.conversation)
	if why == nil {
		return
	}
	others := maps.Clone(jobs)
	delete(others, change.Archive)
	if other := firstJob(current, verdict.conversation, verdict.IdleSince, others); other.State == Due {
		*verdict = other
	} else {
		verdict.State, verdict.Why, verdict.DueAt = Exempt, wording.Of(why), nil
	}
}

// idleSince is stricter than a list's: a goal or a job may go on writing long after the last prompt.
func idleSince(c *catalog.Conversation, restored int64) int64 {
	if c.IdleSince() == 0 {
		return 0
	}
	since := max(c.IdleSince(), restored)
	for _, member := range c.Family() {
		since = max(since, member.Stamp.Time().UnixMilli())
	}
	return since
}

// firstJob gives the verdict of the job that comes to a conversation first. A run does one thing to each, and the next
// run does the other.
func firstJob(current *change.State, c *catalog.Conversation, since *int64, jobs Jobs) Verdict {
	rule := func(action string, days int) Verdict {
		return judge(current, Verdict{ID: c.ID, Title: jsonx.OrNull(c.Title), conversation: c, Action: action, IdleSince: since}, days, jobs)
	}
	action, days := change.Archive, current.Settings.AutoArchiveIdleDays
	if c.Archived {
		action, days = DropCache, current.Settings.AutoDropCacheIdleDays
	}
	verdict := rule(action, days)
	if verdict.State == Due || !jobs[change.CleanSnapshots] || !hasSnapshots(c) {
		return verdict
	}
	other := rule(change.CleanSnapshots, current.Settings.AutoCleanSnapshotsIdleDays)
	if verdict.State == Exempt || other.State == Due || other.State == Waiting && *other.DueAt < jsonx.OrZero(verdict.DueAt) {
		return other
	}
	return verdict
}

func judge(current *change.State, verdict Verdict, days int, jobs Jobs) Verdict {
	if verdict.Why = wording.Of(protection(current, verdict)); verdict.Why != nil {
		verdict.State = Protected
		return verdict
	}
	if verdict.Why = wording.Of(exemption(current, verdict, jobs)); verdict.Why != nil {
		verdict.State = Exempt
		return verdict
	}
	verdict.State, verdict.DueAt = Waiting, new(*verdict.IdleSince+(time.Duration(days)*day).Milliseconds())
	if current.Now.UnixMilli() <= *verdict.DueAt {
		verdict.Why = wording.New("not-idle")
	} else if verdict.Why = wording.Of(inUse(current, verdict)); verdict.Why == nil {
		verdict.State = Due
	}
	return verdict
}

func exemption(current *change.State, verdict Verdict, jobs Jobs) error {
	switch c := verdict.conversation; {
	case c.Problem != nil:
		return c.Problem.Why
	case verdict.Action == DropCache && len(current.Records[c.ID]) == 0:
		return wording.New("auto-no-record")
	case verdict.Action == DropCache && !jobs[DropCache]:
		return wording.New("auto-cache-off")
	case !jobs[verdict.Action]:
		return wording.New("auto-archive-off")
	case verdict.IdleSince == nil:
		return wording.New("idle-unknown")
	}
	return nil
}

func inUse(current *change.State, verdict Verdict) error {
	c := verdict.conversation
	// DSH would write the record of an open conversation again.
	if _, open := current.Host.Resident(c.ID); open && verdict.Action == DropCache {
		return wording.New("auto-open")
	}
	return current.GuardQuiet(c)
}

func protection(current *change.State, verdict Verdict) error {
	c, rules := verdict.conversation, &current.Settings
	switch {
	case rules.AutoArchiveProtectPinned && c.Pinned:
		return wording.New("archive-pinned")
	case (rules.AutoArchiveProtectFavorites || verdict.Action == change.CleanSnapshots) && c.IsProtected():
		return wording.New("auto-favorite")
	}
	for _, id := range rules.AutoArchiveProtectIDs {
		start := layout.Bare(strings.ToLower(id))
		if c.Kin(func(kin *catalog.Conversation) bool {
			return strings.HasPrefix(layout.Bare(strings.ToLower(kin.ID)), start)
		}) != nil {
			return wording.New("auto-listed", "entry", id)
		}
	}
	for _, entry := range rules.AutoArchiveProtectWorkspaces {
		if liesIn(current, c, entry) {
			return wording.New("auto-workspace", "entry", entry)
		}
	}
	return nil
}

// liesIn also covers an ungrouped conversation that ran in the workspace's folder.
func liesIn(current *change.State, c *catalog.Conversation, entry string) bool {
	named := func(workspace *registry.Workspace) bool {
		return workspace != nil && strings.EqualFold(workspace.ID, entry)
	}
	holds := func(path string) bool { return state.NamesFolder(entry, path) }
	return named(c.Workspace) || named(current.Registry.ByPath(c.RealCwd)) || holds(c.Header.Cwd) || holds(c.RealCwd)
}
