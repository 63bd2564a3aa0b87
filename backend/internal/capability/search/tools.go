package search

import (
	"context"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/tidwall/gjson"

	"dsh-keeper/backend/internal/dsh/event"
	"dsh-keeper/backend/internal/dsh/sessionlog"
	"dsh-keeper/backend/internal/fsx"
	"dsh-keeper/backend/internal/store/index"
)

// scanTools reads the logs of those that are no hits yet, in order, until there is one hit more than the limit.
func scanTools(ctx context.Context, ranked []*match, limit int) {
	first := slices.IndexFunc(ranked, func(m *match) bool { return !m.isHit() })
	if first < 0 {
		return
	}
	var hits atomic.Int64
	hits.Store(int64(first))
	_ = fsx.OnAllCores(ctx, len(ranked)-first, func(i int) {
		if m := ranked[first+i]; (limit == 0 || hits.Load() <= int64(limit)) && m.takeTools(ctx) {
			hits.Add(1)
		}
	})
}

func (m *match) takeTools(ctx context.Context) (isHit bool) {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	passage := index.Passage{Kind: index.Tool}
	var seed event.Seed
	// The index has read the same log, and names it if it is damaged.
	_, _ = sessionlog.Salvage(ctx, m.Log, sessionlog.Cursor{}, func(line []byte, _ sessionlog.Place) {
		var text string
		kind := event.Type(line)
		switch seed.Add(kind, line); {
		case kind == "turn/start":
			passage.Turn = int(gjson.GetBytes(line, "data.turn").Int())
			return
		case event.IsCall(kind):
			text = callText(event.CallOf(line))
		case event.IsResult(kind):
			text = event.Text(event.ResultOf(line).Content, "\n")
		default:
			return
		}
		passage.Inherited = seed.IsCopied(kind, line)
		for part := range index.Parts(text) {
			passage.Set(part)
			if m.take(&passage, m.words.all()); m.hasBest(m.words.all()) {
				stop()
			}
		}
	})
	return m.isHit()
}

// callText is the tool's name and the values of its arguments, free of JSON's escapes.
func callText(call event.Call) string {
	arguments := call.Arguments
	if arguments.Type == gjson.String && fsx.IsJSON([]byte(arguments.Str)) {
		arguments = gjson.Parse(arguments.Str)
	}
	return strings.Join(event.CallWords(call.Tool, arguments), " ")
}
