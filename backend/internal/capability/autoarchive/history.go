package autoarchive

import (
	"maps"
	"slices"
	"time"

	"dsh-keeper/backend/internal/catalog"
	"dsh-keeper/backend/internal/change"
	"dsh-keeper/backend/internal/store/state"
)

const maxRuns = 30

// The modes of a run.
const (
	Manual    = "manual"
	Scheduled = "scheduled"
	// Previewed is a scheduled run in preview-only mode.
	Previewed = "preview"
)

// restoredAt adds the conversations that came back since the last look. When they did is not known, so it counts as now.
func restoredAt(history state.History, view *catalog.View, now time.Time) map[string]int64 {
	restored := map[string]int64{}
	maps.Copy(restored, history.Restored)
	for _, id := range history.Archived {
		if c := view.Find(id); c != nil && !c.Archived && view.RegistryErr == nil {
			restored[id] = now.UnixMilli()
		}
	}
	for _, id := range history.Dropped {
		if len(view.Records[id]) > 0 {
			restored[id] = now.UnixMilli()
		}
	}
	for _, id := range history.Cleaned {
		if c := view.Find(id); c != nil && hasSnapshots(c) {
			restored[id] = now.UnixMilli()
		}
	}
	return restored
}

// Observe brings the history in line with a view, and says whether that changed it.
func Observe(history *state.History, view *catalog.View, now time.Time) bool {
	if view.RegistryErr != nil || view.ListErr != nil {
		return false
	}
	before := *history
	history.Restored = restoredAt(before, view, now)
	maps.DeleteFunc(history.Restored, func(id string, _ int64) bool { return view.Find(id) == nil })
	history.Archived = view.Registry.Archived
	history.Dropped = slices.DeleteFunc(slices.Clone(before.Dropped), func(id string) bool {
		return view.Find(id) == nil || len(view.Records[id]) > 0
	})
	history.Cleaned = slices.DeleteFunc(slices.Clone(before.Cleaned), func(id string) bool {
		return view.Find(id) == nil || hasSnapshots(view.Find(id))
	})
	return !slices.Equal(before.Archived, history.Archived) || !slices.Equal(before.Dropped, history.Dropped) ||
		!slices.Equal(before.Cleaned, history.Cleaned) || !maps.Equal(before.Restored, history.Restored)
}

// broughtBack gives the conversations that these items unarchived, restored from the bin or imported.
func broughtBack(items []*change.Item) (ids []string) {
	for _, item := range items {
		switch unpack := change.StepOf[*change.Unpack](item); {
		case item.Status != change.Done || item.AnyState:
		case item.Action == change.Unarchive:
			ids = append(ids, item.ID)
		case unpack != nil:
			for _, part := range unpack.Parts {
				ids = append(ids, part.ID)
			}
		default:
			for _, arrival := range change.StepOf[change.Arrivals](item) {
				if arrival.From == "" {
					ids = append(ids, arrival.ID)
				}
			}
		}
	}
	return slices.DeleteFunc(ids, func(id string) bool { return id == "" })
}

// Record adds a run. The scheduled ones that change nothing must not push out those that can be restored: an empty
// one is left out, and another replaces the last of its kind.
func Record(history *state.History, run state.Run) {
	history.LastRunAt = run.At
	for _, item := range run.Items {
		switch {
		case item.Status != change.Done:
		case item.Action == DropCache:
			history.Dropped = append(history.Dropped, item.ID)
		case item.Action == change.CleanSnapshots:
			history.Cleaned = append(history.Cleaned, item.ID)
		}
	}
	if run.Mode != Manual && len(run.Items) == 0 && run.Failure == nil {
		return
	}
	if isIdle(run) && len(history.Runs) > 0 && isIdle(history.Runs[0]) {
		history.Runs = history.Runs[1:]
	}
	history.Runs = slices.Insert(history.Runs[:min(len(history.Runs), maxRuns-1)], 0, run)
}

func isIdle(run state.Run) bool {
	return run.Mode != Manual && !slices.ContainsFunc(run.Items, func(item state.RunItem) bool { return item.Status == change.Done })
}
