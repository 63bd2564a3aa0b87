package autoarchive

import (
	"context"

	"dsh-keeper/backend/internal/change"
	"dsh-keeper/backend/internal/store/bin"
	"dsh-keeper/backend/internal/store/state"
	"dsh-keeper/backend/internal/wording"
)

const (
	// Action is a run's Request. Its Kind may name the one job to take, whether or not that is switched on.
	Action = "auto-archive"
	// DropCache is the action of an Item that takes an archived conversation's record out of DSH's cache.
	DropCache = "drop-cache"
)

// Planner is handed what it needs of other capabilities.
type Planner struct {
	Archive   func(ctx context.Context, scene *change.Scene, item *change.Item)
	Snapshots func(scene *change.Scene, item *change.Item, to string)
}

// JobsOf gives the jobs that a request takes: those that are switched on or, with all off, archiving.
func JobsOf(settings state.Settings, kind string) Jobs {
	if kind != Scheduled && kind != "" {
		return Jobs{kind: true}
	}
	return Jobs{
		change.Archive:        settings.AutoArchive || kind == "" && !isScheduled(settings),
		change.CleanSnapshots: settings.AutoCleanSnapshots,
		DropCache:             settings.AutoDropCache,
	}
}

// Plan takes those of the named conversations that are due, or else all that are.
func (p Planner) Plan(ctx context.Context, scene *change.Scene, request change.Request) ([]*change.Item, error) {
	history, err := state.ReadHistory(scene.Home)
	if err != nil {
		return nil, err
	}
	verdicts, due := map[string]Verdict{}, []string{}
	for _, verdict := range Assess(ctx, scene, history, JobsOf(scene.Settings, request.Kind)) {
		if verdicts[verdict.Conversation.ID] = verdict; verdict.State == Due {
			due = append(due, verdict.Conversation.ID)
		}
	}
	if len(request.IDs) == 0 {
		request.IDs = due
	}
	if len(request.IDs) == 0 {
		return nil, scene.SettingsErr
	}
	items := scene.Select(request, nil)
	for _, item := range items {
		verdict, judged := verdicts[item.ID]
		if !judged {
			item.Refuse(wording.New("auto-no-row"))
			continue
		}
		item.Action = verdict.Action
		if item.Refuse(verdict.Why, guardRules(scene)) {
			continue
		}
		switch item.Action {
		case DropCache:
			planDrop(ctx, scene, item)
		case change.CleanSnapshots:
			p.planSnapshots(scene, item)
		default:
			p.Archive(ctx, scene, item)
		}
		item.Steps.NeverQueued = true
	}
	return items, nil
}

// guardRules refuses while a file that says what is protected cannot be read.
func guardRules(scene *change.Scene) error {
	switch {
	case scene.SettingsErr != nil:
		return scene.SettingsErr
	case scene.Settings.AutoArchiveProtectFavorites && scene.Marks.FavoritesErr != nil:
		return scene.Marks.FavoritesErr
	}
	return scene.GuardRegistry()
}

func planDrop(ctx context.Context, scene *change.Scene, item *change.Item) {
	// The record may go only if the log can give it back.
	if _, err := scene.Summary(ctx, item.Conversation); item.Refuse(err, scene.CacheErr) {
		return
	}
	for _, record := range scene.Records[item.ID] {
		item.Bytes += record.Bytes
	}
	item.Why, item.Steps = wording.New("auto-no-title"), change.Steps{
		Pack:      &bin.Manifest{Kind: bin.Cleanup, DeletedAt: scene.Now.UnixMilli()},
		DropCache: []string{item.ID}, KeepsLog: true, To: scene.Settings.DeleteTo,
	}
}
