package transcript

import (
	"cmp"
	"context"
	"math"
	"slices"
	"strings"

	"dsh-keeper/backend/internal/dsh/filecalls"
	"dsh-keeper/backend/internal/dsh/sessionlog"
	"dsh-keeper/backend/internal/wording"
)

// The kinds of File.Change.
const (
	Created = "created"
	Changed = "changed"
	Deleted = "deleted"
)

func byTime(a, b change) int { return cmp.Compare(a.time, b.time) }

func (t *Transcript) gatherDelegated(logs []*index) {
	for _, log := range logs {
		for _, done := range log.changes {
			// A forked subagent's log opens with a copy of its parent's.
			if int64(done.seq) >= log.calls.Seed.Count {
				t.delegated = append(t.delegated, done)
			}
		}
	}
	slices.SortStableFunc(t.delegated, byTime)
}

// timeOf reaches to the next turn, because a subagent may work on after the turn that started it.
func (t *Transcript) timeOf(turn int) (from, until int64) {
	if turn+1 == len(t.main.turns) {
		return t.main.turns[turn].time, math.MaxInt64
	}
	return t.main.turns[turn].time, t.main.turns[turn+1].time
}

func (t *Transcript) changesIn(turn int) []change {
	from, until := t.timeOf(turn)
	all := slices.Concat(
		between(t.main.changes, int64(turn), int64(turn+1), func(done change) int64 { return int64(done.turn) }),
		between(t.delegated, from, until, func(done change) int64 { return done.time }),
	)
	slices.SortStableFunc(all, byTime)
	return all
}

func between(sorted []change, from, until int64, key func(change) int64) []change {
	compare := func(done change, value int64) int { return cmp.Compare(key(done), value) }
	start, _ := slices.BinarySearchFunc(sorted, from, compare)
	end, _ := slices.BinarySearchFunc(sorted, until, compare)
	return sorted[start:max(start, end)]
}

// filesOf sums changes up, in the order in which the files were first touched.
func filesOf(changes []change) []File {
	files, places, isNew := []File{}, map[string]int{}, map[string]bool{}
	for _, done := range changes {
		key := filecalls.Key(done.path)
		if _, seen := places[key]; !seen {
			places[key], isNew[key] = len(files), done.kind == filecalls.Created
			files = append(files, File{Path: done.path})
		}
		switch file := &files[places[key]]; {
		case done.kind == filecalls.Deleted:
			file.Change = Deleted
		case isNew[key]:
			file.Change = Created
		default:
			file.Change = Changed
		}
	}
	return files
}

// Diff gives what the turn of an entry did to a file, as the unified hunks of one call after another.
func (t *Transcript) Diff(ctx context.Context, entry int, path string) (string, error) {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	if entry < 0 || entry >= len(t.main.entries) || t.main.entries[entry].turn < 0 {
		return "", wording.New("viewer-no-entry")
	}
	var diff strings.Builder
	for _, done := range t.changesIn(t.main.entries[entry].turn) {
		if filecalls.Key(done.path) != filecalls.Key(path) {
			continue
		}
		calls := filecalls.Reader{Cwd: func(int64) string { return done.cwd }}
		err := sessionlog.ReadAt(ctx, done.log.path, []sessionlog.Place{done.call, done.answer}, func(_ int, line []byte) {
			if changes := calls.Add(line); done.ordinal < len(changes) {
				diff.WriteString(changes[done.ordinal].Diff())
			}
		})
		if err != nil {
			return "", err
		}
	}
	return diff.String(), nil
}
