package index

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"slices"
	"sync/atomic"

	"dsh-keeper/backend/internal/fsx"
	"dsh-keeper/backend/internal/wording"
)

// longWork is how many bytes of logs take long enough to read that people notice.
const longWork = 16 << 20

// Reading says how to read.
type Reading struct {
	// Progress counts logs, and is called only during long work. It may be nil.
	Progress func(done, total int)
	// NoWait leaves long work to another reader, and answers from what there is.
	NoWait bool
}

// Coverage says what an answer leaves out.
type Coverage struct {
	// Pending counts those of the Logs that were left unread because of NoWait.
	Pending int `json:"pending"`
	Logs    int `json:"logs"`
	// Problems name the logs that could not be read, or not all of them.
	Problems []*wording.Reason `json:"problems"`
}

// Read brings the logs' files up to date on all cores, and gives a Record for each log that it could read.
// Unless visit is nil, it gets each log's blocks in order until it returns false. After damage it may get some twice.
func (x *Index) Read(ctx context.Context, logs []Log, how Reading, visit func(log int, block *Block) bool) ([]*Record, Coverage, error) {
	visitorOf := func(log int) func(*Block) bool {
		if visit == nil {
			return nil
		}
		return func(block *Block) bool { return visit(log, block) }
	}
	records, unread := make([]*Record, len(logs)), make([]int64, len(logs))
	_ = fsx.OnAllCores(ctx, len(logs), func(i int) { records[i], unread[i] = x.current(logs[i], visitorOf(i)) })

	var behind []int
	var work int64
	for i, record := range records {
		if record == nil {
			behind, work = append(behind, i), work+unread[i]
		}
	}
	coverage := Coverage{Pending: len(behind), Logs: len(logs)}
	if how.NoWait && work > longWork {
		// Waiting does not help a log whose file cannot be stored.
		behind = slices.DeleteFunc(behind, func(i int) bool { return !x.cached(x.nameOf(logs[i])).unsaved })
	}
	coverage.Pending -= len(behind)
	if work <= longWork || how.Progress == nil || len(behind) == 0 {
		how.Progress = func(int, int) {}
	}
	// The largest go first, so that no core is left alone with one at the end.
	slices.SortFunc(behind, func(a, b int) int { return cmp.Compare(unread[b], unread[a]) })
	failures := make([]error, len(logs))
	var done atomic.Int64
	how.Progress(0, len(behind))
	_ = fsx.OnAllCores(ctx, len(behind), func(next int) {
		i := behind[next]
		records[i], failures[i] = x.update(ctx, logs[i], visitorOf(i))
		how.Progress(int(done.Add(1)), len(behind))
	})
	how.Progress(len(behind), len(behind))

	for i, record := range records {
		if record != nil && record.Damaged {
			coverage.Problems = append(coverage.Problems, wording.New("index-log-damaged", "path", logs[i].Path))
		} else if failures[i] != nil && !errors.Is(failures[i], fs.ErrNotExist) {
			coverage.Problems = append(coverage.Problems, wording.New("index-log-unread").Because(failures[i]))
		}
	}
	return records, coverage, ctx.Err()
}
