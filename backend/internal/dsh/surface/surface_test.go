package surface_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"dsh-keeper/backend/internal/dsh/surface"
	"dsh-keeper/backend/internal/testkit/logscript"
	"dsh-keeper/backend/internal/wording"
)

func code(err error) string {
	if err == nil {
		return ""
	}
	return wording.Of(err).Code
}

func visibilities(fold *surface.Fold, turns int) (all []surface.Visibility) {
	for turn := range turns {
		all = append(all, fold.TurnVisibility(turn+1))
	}
	return all
}

func TestOnlyHumanInputIsAPrompt(t *testing.T) {
	l := newLog(t, 0)
	l.Begin()
	l.Append("user/message", logscript.Input("context", l.Source("", "time-context")))
	first := l.Say("first").Last()
	l.UseTool()
	l.Say("steering")
	legacy := l.Append("steering/message", object{"turn": 1, "content": []object{}, "source": object{"kind": "user"}}).Last()
	l.End()
	l.Replace("user/message", user("rewind-by-the-forge"), first, l.Nodes[len(l.Nodes)-1])
	l.mustCut(1, "", false)

	var fold surface.Fold
	var prompts []string
	for _, line := range l.Lines {
		if event := fold.Add([]byte(line)); event.Role == surface.Prompt {
			prompts = append(prompts, fmt.Sprint(event.ID, " ", event.Turn, event.MidTurn))
		}
	}
	assert.Equal(t, []string{"first 1 false", "steering 1 true", fmt.Sprintf("legacy-message:talk:%d 1 true", legacy)}, prompts)
	assert.Equal(t, surface.Rewound, fold.Visibility(first))
	assert.True(t, fold.Add([]byte(l.Lines[first+1])).Repeat)
	assert.NoError(t, fold.Flaw)
}

func TestAPackedRowCountsAsItsChunks(t *testing.T) {
	l := newLog(t, 0)
	l.Lines = append(l.Lines,
		`{"type":"text-chunks","seq0":0,"time0":1,"data":{"texts":["a","b","c"]}}`,
		`{"type":"tool-call-chunks","seq0":3,"time0":1,"data":{"args":["{","}"]}}`)
	fold := l.read()
	require.NoError(t, fold.Flaw)
	assert.Equal(t, 5, fold.NextSeq())
}

func TestTheSamePointAgainAddsNothingUntilThereIsMoreToHide(t *testing.T) {
	l := newLog(t, 4).turns("one", "two", "three")
	l.mustCut(2, "", false)
	assert.Zero(t, l.mustCut(2, "", false))
	assert.Zero(t, l.mustCut(0, "three", false))
	assert.Zero(t, l.mustCut(2, "", true))

	l.turns("four")
	assert.Equal(t, 1, l.mustCut(2, "", false))
	assert.Equal(t, []string{"one"}, l.prompts())
	assert.Equal(t, []surface.Visibility{surface.Seen, surface.Rewound, surface.Rewound, surface.Rewound}, visibilities(l.fold(), 4))
}

func TestAMidTurnMessageIsUndoneFromThereAndWithdrawnWithItsTurn(t *testing.T) {
	l := newLog(t, 4)
	l.Begin()
	l.Say("first")
	early := l.UseTool().Last() - 2
	l.Say("steering")
	late := l.UseTool().Last() - 2
	l.End()
	l.turns("two")
	l.mustCut(0, "steering", false)
	assert.Equal(t, []string{"first"}, l.prompts())
	fold := l.fold()
	assert.Equal(t, []surface.Visibility{surface.Seen, surface.Rewound}, visibilities(fold, 2))
	assert.Equal(t, surface.Seen, fold.Visibility(early-1), "a tool/call")
	assert.Equal(t, surface.Rewound, fold.Visibility(late-1), "a tool/call")

	l.turns("three")
	l.mustCut(0, "steering", true)
	assert.Equal(t, []string{"three"}, l.prompts())
	assert.Equal(t, []surface.Visibility{surface.Withdrawn, surface.Rewound, surface.Seen}, visibilities(l.fold(), 3))
}

func TestASpanGoesByPositionAfterAResultWasPruned(t *testing.T) {
	l := newLog(t, 3)
	l.Begin()
	l.Say("one")
	pruned := l.UseTool().Last() - 2
	l.End()
	l.turns("two")
	l.StartTurn().Replace("tool/result", object{}, pruned, pruned).Raw("data", gjson.Get(l.Lines[pruned+1], "data").Raw)
	shorter := l.Last()
	l.EndTurn()
	assert.Equal(t, surface.Seen, l.fold().Visibility(pruned))
	l.mustCut(2, "", false)
	assert.Contains(t, l.Nodes, shorter)
	l.mustCut(1, "", true)
	assert.Equal(t, surface.Withdrawn, l.fold().Visibility(pruned))
}

func TestACrashedTurnIsClosedBeforeTheMarker(t *testing.T) {
	for format, shape := range map[int]string{0: `"type":"tool-result"}],"id"`, 4: `"role":"tool"`} {
		l := newLog(t, format).turns("one")
		l.Begin()
		l.Say("two")
		l.Reply("answered", "started", "unstarted")
		started := l.Call("answered").Result("answered").Call("started").Last()
		require.Equal(t, 5, l.mustCut(1, "", true))

		added := l.Lines[len(l.Lines)-5:]
		assert.Contains(t, added[0], shape)
		assert.Contains(t, added[0], "TOOL_OUTCOME_UNKNOWN")
		assert.Contains(t, added[0], fmt.Sprintf(`"sourceEventSeqs":[%d]`, started))
		assert.Contains(t, added[1], "TOOL_NOT_STARTED")
		assert.NotContains(t, added[1], "sourceEventSeqs")
		assert.Contains(t, added[1], `"The tool call was interrupted before the Harness recorded it as started. Retry it if it is still needed."`)
		assert.Contains(t, added[2], `"data":{"step":1,"turn":2}`)
		assert.Contains(t, added[3], `"data":{"reason":{"kind":"interrupted"},"turn":2}`)
		assert.Zero(t, l.fold().Add([]byte(`{"type":"probe"}`)).Turn, "a next event lies in no turn")
	}
}

func TestACutThatWouldDoHarmIsRefused(t *testing.T) {
	for name, test := range map[string]struct {
		after func(*log)
		code  string
	}{
		"a compacted turn":  {func(l *log) { l.Compact() }, "rewind-compacted"},
		"during compaction": {func(l *log) { l.StartCompaction() }, "rewind-compacting"},
		"a compaction that DSH has since given up": {func(l *log) {
			l.StartCompaction().Event("session/end-seed", `{}`)
		}, ""},
		"a gap":         {func(l *log) { l.Lines = slices.Delete(l.Lines, 2, 3) }, "rewind-log-refused"},
		"a reused seq":  {func(l *log) { l.Lines = append(l.Lines, l.Lines[l.Seq]) }, "rewind-log-refused"},
		"a broken line": {func(l *log) { l.Lines[2] = l.Lines[2][:20] }, "rewind-log-refused"},
		"a marker of another format": {func(l *log) {
			l.Format = 0
			l.Replace("user/message", user("rewind-bad"), l.Nodes[1], l.Nodes[1])
		}, "rewind-log-refused"},
		"a reused turn number":  {func(l *log) { l.Turn--; l.Turns("three") }, "rewind-log-refused"},
		"a type of a later DSH": {func(l *log) { l.Event("agent/retry", `{}`).Append("peer/message", object{}) }, ""},
		"a result whose call is hidden": {func(l *log) {
			l.Replace("user/message", user("rewind-bad"), l.Nodes[1], l.Nodes[2])
		}, "rewind-unsound"},
	} {
		l := newLog(t, 4).turns("one", "two")
		test.after(l)
		_, err := l.read().Cut(surface.Point{Turn: 2}, false, 1)
		assert.Equal(t, test.code, code(err), name)
	}

	l := newLog(t, 0)
	l.Begin()
	l.Reply("call")
	l.Say("between a call and its result")
	l.Call("call").Result("call").End()
	_, err := l.cut(0, "between a call and its result", false)
	assert.Equal(t, "rewind-unsound", code(err))
	_, err = l.cut(2, "", false)
	assert.Equal(t, "rewind-no-turn", code(err))
	_, err = l.cut(0, "unheard of", false)
	assert.Equal(t, "rewind-no-message", code(err))

	// DSH 0.1 loads this log, and would not with a closer for that call.
	_, err = newLog(t, 0).turns("one").crash("").cut(1, "", false)
	assert.Equal(t, "rewind-unsound", code(err))
}

func TestRandomTurnsRewindsAndWithdrawalsLeaveExactlyTheOtherPrompts(t *testing.T) {
	for seed := range uint64(40) {
		random, l := rand.New(rand.NewPCG(seed, 0)), newLog(t, int(seed%5))
		var said []string
		seen, summarised := []string{}, 0
		for range 14 {
			choice := random.IntN(10)
			if choice < 5 || len(said) == 0 {
				l.Begin()
				for part := range 1 + random.IntN(2) {
					id := fmt.Sprintf("%02d.%d", l.Turn, part)
					said, seen = append(said, id), append(seen, id)
					l.Say(id)
					l.UseTool()
				}
				l.End()
				continue
			}
			if choice == 9 {
				l.Compact()
				seen, summarised = seen[:0], len(said)
				continue
			}
			at, only := random.IntN(len(said)), choice == 8
			_, err := l.cut(0, said[at], only)
			require.Equal(t, at < summarised, err != nil, "seed %d: %v", seed, err)
			if err == nil {
				seen = slices.DeleteFunc(seen, func(id string) bool {
					return only && strings.HasPrefix(id, said[at][:2]) || !only && id >= said[at]
				})
			}
			require.Equal(t, seen, l.prompts(), "seed %d", seed)
		}
	}
}
