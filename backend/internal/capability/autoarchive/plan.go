package autoarchive

import (
	"context"
	"slices"

	"dsh-keeper/backend/internal/catalog"
	"dsh-keeper/backend/internal/change"
	"dsh-keeper/backend/internal/store/bin"
	"dsh-keeper/backend/internal/store/state"
	"dsh-keeper/backend/internal/wording"
)

const (
	// Name is the name of the action.
	Name = "auto-archive"
	// DropCache is the action of an Item that takes an archived conversation's record out of DSH's cache.
	DropCache = "drop-cache"
)

// Request makes one run by the saved rules.
type Request struct {
	change.Selection
	// Job names the one job to take, whether or not it is switched on: archive, clean-snapshots or drop-cache.
	Job string `json:"-"`
	// Scheduled says that the schedule asks, not the user. The caller is then inside Alone already.
	Scheduled bool `json:"-"`
	// PreviewOnly records what the run would do, and changes nothing else.
	PreviewOnly bool `json:"-"`
}

// Action implements change.Request.
func (Request) Action() string { return Name }

// Planner is handed what it needs of other capabilities.
type Planner struct {
	Archive   func(ctx context.Context, current *change.State, item *change.Item)
	Snapshots func(current *change.State, item *change.Item, to string)
}

// Action declares a run.
func (p Planner) Action() change.Action {
	return change.Action{Request: &Request{}, Plan: change.Typed(p.plan), Apply: apply}
}

// JobsOf gives the jobs that a request takes: those that are switched on or, with all off, archiving.
func JobsOf(settings state.Settings, request Request) Jobs {
	if request.Job != "" {
		return Jobs{request.Job: true}
	}
	return Jobs{
		change.Archive:        settings.AutoArchive || !request.Scheduled && !settings.HasSchedule(),
		change.CleanSnapshots: settings.AutoCleanSnapshots,
		DropCache:             settings.AutoDropCache,
	}
}

// plan takes those of the named conversations that are due, or else all that are.
func (p Planner) plan(ctx context.Context, current *change.State, request Request) ([]*change.Item, error) {
	history, err := state.ReadHistory(current.Home)
	if err != nil {
		return nil, err
	}
	verdicts, due := map[string]Verdict{}, []string{}
	for _, verdict := range Assess(ctx, current, history, JobsOf(current.Settings, request)) {
		if verdicts[verdict.ID] = verdict; verdict.State == Due {
			due = append(due, verdict.ID)
		}
	}
	if len(request.IDs) == 0 {
		request.IDs = due
	}
	if len(request.IDs) == 0 {
		return nil, current.SettingsErr
	}
	items := current.Select(request.Action(), request.IDs, nil)
	for _, item := range items {
		verdict, judged := verdicts[item.ID]
		if !judged {
			item.Refuse(wording.New("auto-no-row"))
			continue
		}
		if item.Action = verdict.Action; verdict.Why != nil && item.Refuse(verdict.Why) || item.Refuse(guardRules(current)) {
			continue
		}
		switch item.Action {
		case DropCache:
			item.Concerns = change.ChosenByRule
			planDrop(ctx, current, item)
		case change.CleanSnapshots:
			p.planSnapshots(current, item)
		default:
			item.Concerns = change.ChosenByRule
			p.Archive(ctx, current, item)
		}
		item.NeverQueued = true
	}
	return items, nil
}

// guardRules refuses while a file that says what is protected cannot be read.
func guardRules(current *change.State) error {
	switch {
	case current.SettingsErr != nil:
		return current.SettingsErr
	case current.Settings.AutoArchiveProtectFavorites && current.Marks.FavoritesErr != nil:
		return current.Marks.FavoritesErr
	}
	return current.GuardRegistry()
}

func planDrop(ctx context.Context, current *change.State, item *change.Item) {
	// The record may go only if the log can give it back.
	if _, err := current.Summary(ctx, item.Conversation); item.Refuse(err, current.CacheErr) {
		return
	}
	for _, record := range current.Records[item.ID] {
		item.Bytes += record.Bytes
	}
	item.Why = wording.New("auto-no-title")
	item.Set(&change.Pack{Kind: bin.Cleanup, DeletedAt: current.Now.UnixMilli()},
		change.DropCache{IDs: []string{item.ID}, KeepsLog: true}, change.Dispose(current.Settings.DeleteTo))
}

func hasSnapshots(c *catalog.Conversation) bool {
	return slices.ContainsFunc(c.Family(), func(member *catalog.Conversation) bool { return member.HasSnapshots })
}

// planSnapshots takes the conversation's snapshots, and then those of its subagents.
func (p Planner) planSnapshots(current *change.State, item *change.Item) {
	item.AnyState = true
	for _, member := range item.Conversation.Family() {
		if !member.HasSnapshots {
			continue
		}
		part := change.NewItem(change.CleanSnapshots, member)
		if p.Snapshots(current, part, current.Settings.DeleteTo); part.Status != change.Planned {
			item.Skip(part.Why)
			return
		}
		if item.Bytes += part.Bytes; member == item.Conversation {
			item.Steps, item.Holds = part.Steps, part.Holds
		} else {
			item.Then = append(item.Then, part)
		}
	}
}
