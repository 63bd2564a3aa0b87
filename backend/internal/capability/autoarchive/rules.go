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
	Conversation *catalog.Conversation
	// Action is what is or will be due first: archive, clean-snapshots, or for an archived conversation drop-cache.
	Action string
	State  string
	// Why explains any state but Due.
	Why error
	// IdleSince and DueAt are 0 when they are not known.
	IdleSince, DueAt int64
}

// Jobs are the actions that a run may take.
type Jobs map[string]bool

// Assess judges every conversation that has a row of its own, in the order in which runs take them: archiving first,
// and the oldest first. It reads only the logs of those that the next run would archive.
func Assess(ctx context.Context, scene *change.Scene, history state.History, jobs Jobs) []Verdict {
	restored := restoredAt(history, scene.View, scene.Now)
	var verdicts []Verdict
	for _, c := range scene.Conversations {
		if c.IsListed() && !c.IsSubagent() {
			verdicts = append(verdicts, firstJob(scene, c, idleSince(c, restored[c.ID]), jobs))
		}
	}
	slices.SortStableFunc(verdicts, func(a, b Verdict) int {
		return cmp.Or(cmp.Compare(a.Action, b.Action), cmp.Compare(a.IdleSince, b.IdleSince))
	})
	limit, taken := scene.Settings.AutoArchiveMaxPerRun, 0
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
			spareWorktree(ctx, scene, verdict, jobs)
		}
		if verdict.State == Due {
			taken++
		}
	}
	return verdicts
}

// spareWorktree exempts a conversation that has one from archiving, which leaves it to the other job.
func spareWorktree(ctx context.Context, scene *change.Scene, verdict *Verdict, jobs Jobs) {
	why := scene.GuardWorktree(ctx, verdict.Conversation)
	if why == nil {
		return
	}
	others := maps.Clone(jobs)
	delete(others, change.Archive)
	if other := firstJob(scene, verdict.Conversation, verdict.IdleSince, others); other.State == Due {
		*verdict = other
	} else {
		verdict.State, verdict.Why, verdict.DueAt = Exempt, why, 0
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
func firstJob(scene *change.Scene, c *catalog.Conversation, since int64, jobs Jobs) Verdict {
	rule := func(action string, days int) Verdict {
		return judge(scene, Verdict{Conversation: c, Action: action, IdleSince: since}, days, jobs)
	}
	action, days := change.Archive, scene.Settings.AutoArchiveIdleDays
	if c.Archived {
		action, days = DropCache, scene.Settings.AutoDropCacheIdleDays
	}
	verdict := rule(action, days)
	if verdict.State == Due || !jobs[change.CleanSnapshots] || !hasSnapshots(c) {
		return verdict
	}
	other := rule(change.CleanSnapshots, scene.Settings.AutoCleanSnapshotsIdleDays)
	if verdict.State == Exempt || other.State == Due || other.State == Waiting && other.DueAt < verdict.DueAt {
		return other
	}
	return verdict
}

func judge(scene *change.Scene, verdict Verdict, days int, jobs Jobs) Verdict {
	if verdict.Why = protection(scene, verdict); verdict.Why != nil {
		verdict.State = Protected
		return verdict
	}
	if verdict.Why = exemption(scene, verdict, jobs); verdict.Why != nil {
		verdict.State = Exempt
		return verdict
	}
	verdict.State, verdict.DueAt = Waiting, verdict.IdleSince+(time.Duration(days)*day).Milliseconds()
	if scene.Now.UnixMilli() <= verdict.DueAt {
		verdict.Why = wording.New("not-idle")
	} else if verdict.Why = inUse(scene, verdict); verdict.Why == nil {
		verdict.State = Due
	}
	return verdict
}

func exemption(scene *change.Scene, verdict Verdict, jobs Jobs) error {
	switch c := verdict.Conversation; {
	case c.Problem != nil:
		return c.Problem.Why
	case verdict.Action == DropCache && len(scene.Records[c.ID]) == 0:
		return wording.New("auto-no-record")
	case verdict.Action == DropCache && !jobs[DropCache]:
		return wording.New("auto-cache-off")
	case !jobs[verdict.Action]:
		return wording.New("auto-archive-off")
	case verdict.IdleSince == 0:
		return wording.New("idle-unknown")
	}
	return nil
}

func inUse(scene *change.Scene, verdict Verdict) error {
	c := verdict.Conversation
	// DSH would write the record of an open conversation again.
	if _, open := scene.Host.Resident(c.ID); open && verdict.Action == DropCache {
		return wording.New("auto-open")
	}
	return scene.GuardQuiet(c)
}

func protection(scene *change.Scene, verdict Verdict) error {
	c, rules := verdict.Conversation, &scene.Settings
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
		if liesIn(scene, c, entry) {
			return wording.New("auto-workspace", "entry", entry)
		}
	}
	return nil
}

// liesIn also covers an ungrouped conversation that ran in the workspace's folder.
func liesIn(scene *change.Scene, c *catalog.Conversation, entry string) bool {
	named := func(workspace *registry.Workspace) bool {
		return workspace != nil && strings.EqualFold(workspace.ID, entry)
	}
	holds := func(path string) bool { return state.NamesFolder(entry, path) }
	return named(c.Workspace) || named(scene.Registry.ByPath(c.RealCwd)) || holds(c.Header.Cwd) || holds(c.RealCwd)
}
