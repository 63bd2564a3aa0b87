package change

import (
	"context"
	"log/slog"
	"maps"
	"slices"

	"dsh-keeper/backend/internal/system/logbook"
	"dsh-keeper/backend/internal/wording"
)

// The items with these actions or this id are about Keeper itself, so their ids are logged as they are.
const (
	Remove   = "remove"
	Test     = "test"
	BridgeID = "bridge"
)

// maxItemsLogged keeps one large batch from pushing all else out of the log.
const maxItemsLogged = 50

// Log notes how a change ended, and then its items, with those that were not done first.
func Log(log *slog.Logger, action string, items []Result, err error) {
	if len(items) == 0 && err == nil {
		return
	}
	counts := map[string]int{}
	for _, item := range items {
		counts[item.Status]++
	}
	done := filter(items, func(item Result) bool { return item.Status == Done })
	others := filter(items, func(item Result) bool { return item.Status != Done })
	summary := []any{"action", action, "error", wording.Of(err)}
	for _, status := range slices.Sorted(maps.Keys(counts)) {
		summary = append(summary, status, counts[status])
	}
	log.Log(context.Background(), levelOf(err != nil || counts[Failed] > 0), "change", summary...)
	for _, item := range slices.Concat(others, done)[:min(len(items), maxItemsLogged)] {
		id := item.ID
		if item.Action != Remove && item.Action != Test && id != BridgeID {
			id = logbook.ID(id)
		}
		outcome := []any{"action", item.Action, "id", id, "status", item.Status, "why", item.Why}
		if item.Went != nil {
			outcome = append(outcome, "went", *item.Went)
		}
		log.Log(context.Background(), levelOf(item.Status == Failed), "item", outcome...)
	}
}

func levelOf(failed bool) slog.Level {
	if failed {
		return slog.LevelError
	}
	return slog.LevelInfo
}
