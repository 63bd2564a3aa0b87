package keeper

import (
	"cmp"
	"context"
	"fmt"
	"log/slog"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"sync/atomic"

	"dsh-keeper/backend/internal/capability/connection"
	"dsh-keeper/backend/internal/change"
	"dsh-keeper/backend/internal/system/logbook"
)

// maxItemsLogged keeps one large batch from pushing all else out of the log.
const maxItemsLogged = 50

// running is not slog's default logger, to which libraries write text that Keeper has not chosen.
var running atomic.Pointer[slog.Logger]

// Log is the program's log, which discards all until StartLog. It turns errors into codes. Give it no other
// text of a conversation, and no path.
func Log() *slog.Logger { return cmp.Or(running.Load(), slog.New(slog.DiscardHandler)) }

func logPath() (string, error) {
	folder, err := os.UserConfigDir()
	return filepath.Join(folder, "dsh-keeper", "logs", "keeper.log"), err
}

// StartLog has this process write to the user's log. Each line says who wrote it, since several processes share the file.
func StartLog(version, by string) (stop func()) {
	if path, err := logPath(); err == nil {
		running.Store(logbook.New(path).With("version", version, "by", by, "pid", os.Getpid()))
	}
	return func() { running.Store(nil) }
}

// LogStart notes the start of a process that stays.
func LogStart() { Log().Info("start", "system", runtime.GOOS+"/"+runtime.GOARCH) }

// LogTail is the end of the log.
type LogTail struct {
	Path string `json:"path"`
	// Lines has the oldest first.
	Lines []string `json:"lines"`
}

// ReadLog gives the last lines of the log.
func ReadLog(count int) (tail LogTail, err error) {
	if tail.Path, err = logPath(); err == nil {
		tail.Lines, err = logbook.Tail(tail.Path, count)
	}
	return tail, err
}

// logChange notes how a change ended, and then its items, with those that were not done first.
func logChange(action string, items []change.Result, err error) {
	if len(items) == 0 && err == nil {
		return
	}
	counts := map[string]int{}
	var done, others []change.Result
	for _, item := range items {
		if counts[item.Status]++; item.Status == change.Done {
			done = append(done, item)
		} else {
			others = append(others, item)
		}
	}
	summary := []any{"action", action, "error", AsReason(err)}
	for _, status := range slices.Sorted(maps.Keys(counts)) {
		summary = append(summary, status, counts[status])
	}
	Log().Log(context.Background(), levelOf(err != nil || counts[change.Failed] > 0), "change", summary...)
	for _, item := range slices.Concat(others, done)[:min(len(items), maxItemsLogged)] {
		id := item.ID
		if item.Action != ActionRemove && item.Action != actionTest && id != connection.ItemID {
			id = logbook.ID(id)
		}
		outcome := []any{"action", item.Action, "id", id, "status", item.Status, "why", item.Why}
		if item.Went != nil {
			outcome = append(outcome, "went", *item.Went)
		}
		Log().Log(context.Background(), levelOf(item.Status == change.Failed), "item", outcome...)
	}
}

func levelOf(failed bool) slog.Level {
	if failed {
		return slog.LevelError
	}
	return slog.LevelInfo
}

// logState notes DSH's state, the bridge's and the home's troubles, whenever they differ from the last ones.
func (s *server) logState(overview Overview) {
	troubles := each(slices.Concat(overview.Problems, overview.Warnings), func(why *Reason) string { return why.Code })
	state := []any{
		"dsh", overview.Host.State, "why", overview.Host.Why.Code, "bridge", overview.Bridge,
		"queued", len(overview.Queue.Items), "interrupted", overview.Queue.Interrupted, "troubles", troubles,
	}
	if summary := fmt.Sprint(state); summary != s.loggedState {
		s.loggedState = summary
		Log().Info("state", state...)
	}
}

// logged notes the events that are neither a state nor a change.
func logged(emit func(Event)) func(Event) {
	return func(event Event) {
		emit(event)
		switch alert := event.Alert; {
		case event.Kind == EventAlert && !alert.Repeat:
			Log().Info("alert", "kind", alert.Kind, "id", logbook.ID(alert.ID), "source", alert.Source)
		case event.Kind == EventChecked && event.New > 0:
			stopsDSH := slices.ContainsFunc(event.Findings, func(finding Finding) bool { return finding.StopsDSH })
			Log().Info("check", "findings", len(event.Findings), "new", event.New, "stopsDsh", stopsDSH)
		}
	}
}
