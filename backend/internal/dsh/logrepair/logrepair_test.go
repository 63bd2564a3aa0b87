package logrepair

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"dsh-keeper/backend/internal/dsh/rules"
	"dsh-keeper/backend/internal/dsh/surface"
	"dsh-keeper/backend/internal/testkit/logscript"
)

type (
	script = logscript.Script
	object = logscript.Object
)

// talk writes a turn with a title, chunks and a tool call.
func talk(s *script) *script {
	name := fmt.Sprint("said at ", s.Now)
	s.Begin().Say(name).Event("session/title", `{"title":%q,"messageSeqs":[%d],"source":{"kind":"fallback"}}`, name, s.Last())
	if s.Format < 2 {
		s.Chunks().Reply(name).Set("sourceEventSeqs", [][]int{{s.Last() - 3, s.Last() - 1}})
	} else {
		s.Reply(name)
	}
	return s.Call(name).Result(name).Set("sourceEventSeqs", []int{s.Last() - 1}).EndStep().EndTurn()
}

func logOf(t testing.TB, lines ...[]string) string {
	path := filepath.Join(t.TempDir(), "log.jsonl")
	require.NoError(t, os.WriteFile(path, []byte(strings.Join(slices.Concat(lines...), "\n")+"\n"), 0o600))
	return path
}

func verdictOn(t testing.TB, path string) rules.Verdict {
	verdict, err := rules.Read(t.Context(), path, nil)
	require.NoError(t, err)
	return verdict
}

// repaired repairs, for a home of DSH 0.1, a log that must need it. The result must be sound for DSH 0.2 as well.
// The header is event -1.
func repaired(t *testing.T, path string) (events map[int64]gjson.Result, fold *surface.Log, report *Report) {
	t.Helper()
	require.NotNil(t, verdictOn(t, path).First(false))
	report = Examine(t.Context(), path, false)
	require.Nil(t, cmp.Or(report.Fatal, report.Left))
	require.NotEmpty(t, report.Faults)
	var text bytes.Buffer
	require.NoError(t, report.Write(t.Context(), &text, report.Header, false, false))
	require.NoError(t, os.WriteFile(path, text.Bytes(), 0o600))
	require.Empty(t, verdictOn(t, path), text.String())
	events = map[int64]gjson.Result{}
	for line := range strings.Lines(text.String()) {
		if event := gjson.Parse(line); event.Get("seq").Exists() {
			events[event.Get("seq").Int()] = event
		} else if event.Get("version").Exists() {
			events[-1] = event
		}
	}
	fold, _, err := surface.Read(t.Context(), path)
	require.NoError(t, err)
	return events, fold, report
}

func TestAnEventOfALaterDSHKeepsItsReferences(t *testing.T) {
	first := talk(logscript.NewScript(t, 4))
	second := first.Fork()
	second.Lines = nil
	talk(first)
	second.Begin().Say("cited")
	const data = `{"inputRefs":[{"claimSeq":%[1]d}],"a.bSeqs":[%[1]d],"noSeq":-1,"count":%[1]d}`
	cited := second.Last()
	second.Event("later/required", data, cited).Event("plugin:own/record", data, cited).Set("ignorable", true).End()

	events, _, report := repaired(t, logOf(t, first.Lines, second.Lines))
	assert.Zero(t, report.Losses)
	seq := int64(first.Seq)
	for seq < int64(len(events)) && events[seq].Get("data.id").Str != "cited" {
		seq++
	}
	assert.JSONEq(t, fmt.Sprintf(`{"inputRefs":[{"claimSeq":%[1]d}],"a.bSeqs":[%[1]d],"noSeq":-1,"count":%d}`, seq, cited), events[seq+1].Get("data").Raw)
	assert.JSONEq(t, fmt.Sprintf(data, cited), events[seq+2].Get("data").Raw)
}

func TestTwoWritersLoseNoTurnAndKeepTheirReferences(t *testing.T) {
	random := rand.New(rand.NewPCG(6, 6))
	for round := range 60 {
		first := logscript.NewScript(t, round%5)
		for range min(first.Format/3, 1) + random.IntN(3) {
			talk(first)
		}
		lines, second := first.Lines, first.Fork()
		for _, writer := range []*script{first, second, first, second}[:2+random.IntN(3)] {
			writer.Lines = nil
			for range 1 + random.IntN(2) {
				talk(writer)
			}
			lines = append(lines, writer.Lines...)
		}
		events, fold, report := repaired(t, logOf(t, lines))
		turns := 0
		for seq := range int64(fold.NextSeq()) {
			switch event := events[seq]; event.Get("type").Str {
			case "turn/start":
				turns++
			case "session/title":
				assert.Equal(t, event.Get("data.title").Str, events[event.Get("data.messageSeqs.0").Int()].Get("data.id").Str)
			case "tool/result":
				assert.Equal(t, seq-1, event.Get("sourceEventSeqs.0").Int())
			}
		}
		assert.Equal(t, strings.Count(strings.Join(lines, ""), "turn/start"), turns)
		assert.Zero(t, report.Losses)
	}
}

func TestATurnThatAnotherWriterClosedAndWentPastKeepsItsReply(t *testing.T) {
	first := logscript.NewScript(t, 0).Begin().Say("one")
	second, shared := talk(first.Fork().EndStep().EndTurn()), len(first.Lines)
	first.UseTool().End()
	events, fold, _ := repaired(t, logOf(t, first.Lines[:shared], second.Lines, first.Lines[shared:]))
	last := events[int64(fold.Surface()[len(fold.Surface())-1])]
	assert.Equal(t, "On it. 3", last.Get("data.message.content.0.text").Str+" "+last.Get("data.turn").Raw)
	assert.Zero(t, fold.Add([]byte(`{"type":"probe"}`)).Turn, "a next event lies in no turn")
}

func TestEveryFieldThatHoldsANumberFollowsItsEvent(t *testing.T) {
	const image = `{"type":"image","attachment":{"attachmentId":"sha256:0","mediaType":"image/png","bytes":1,"width":1,"height":1}}`
	s := logscript.NewScript(t, 4).Set("isSeeded", true).Turns("one")
	s.Seq += 100
	prompt := s.Begin().Say("two").Raw("data.content.-1", image).Last()
	request := s.Request().Raw("data.header.tools", `[{"name":"grep","description":"","parameters":{}}]`).Last()
	s.Append("developer/message", s.InStep("developer", object{"kind": "tools"}, object{"type": "tool-addition", "toolName": "grep"})).Set("data.headerSeq", request)
	s.Event("image/offload", `{"targets":[{"seq":%d,"imageIndexes":[0]}]}`, prompt)
	s.Event("tool-workflow/agent-end", `{"seq":%d}`, prompt)
	s.Event("session-log-deepseek/delivery-accepted", `{"sessionId":"talk","throughSeq":%d,"sessionFormatVersion":3}`, prompt)
	s.Reply("a").Event("session/end-seed", `{"inherited":true}`)
	s.NotStarted("a", "Not in this branch.").Set("data.message.id", fmt.Sprint("forked-tool-result-a-", s.Last())).EndStep().EndTurn()
	s.Event("session-log-deepseek/delivery-accepted", `{"sessionId":"talk","throughSeq":%d,"sessionFormatVersion":4}`, prompt)
	s.Event("command/run", `{"commandId":"c"}`).Compact().Event("command/done", `{"commandId":"c","kind":"success","sourceEventSeq":%d}`, s.Last()-2)

	events, _, report := repaired(t, s.Write())
	assert.Zero(t, report.Losses)
	now := int64(prompt - 100)
	for offset, want := range map[int64][2]any{
		2: {"data.headerSeq", now + 1}, 3: {"data.targets.0.seq", now}, 4: {"data.seq", now + 100}, 5: {"data.throughSeq", now + 100},
		11: {"data.throughSeq", now}, 14: {"data.shadowedRange.end", now + 8}, 17: {"data.sourceEventSeq", now + 14},
	} {
		assert.Equal(t, want[1], events[now+offset].Get(want[0].(string)).Int(), want[0])
	}
	assert.Equal(t, fmt.Sprint("forked-tool-result-a-", now+8), events[now+8].Get("data.message.id").Str)
	assert.Contains(t, events[now+8].Raw, "Not in this branch.")
}

func TestAForksCutFollowsItsEvent(t *testing.T) {
	s := logscript.NewScript(t, 0).Turns("one")
	s.Seq += 100
	s.Turns("two")
	s.Lines[0] = strings.Replace(s.Lines[0], "{", fmt.Sprintf(`{"seedLength":%d,`, s.Seq), 1)
	events, _, _ := repaired(t, s.Event("session/end-seed", `{}`).Turns("three").Write())
	assert.Equal(t, "session/end-seed", events[events[-1].Get("seedLength").Int()].Get("type").Str)
}

func TestAStrayResultLeavesTheConversationAndIsCounted(t *testing.T) {
	for format, stays := range map[int]bool{0: false, 4: true} {
		s := logscript.NewScript(t, format).Begin().Say("one").Append("tool/result", logscript.NewScript(t, format).Outcome("a", "Stray.", false))
		path := s.Set("data.turn", 1).Set("data.step", 1).End().Turns("two").Write()
		_, fold, report := repaired(t, path)
		assert.Equal(t, Losses{Refused: 1, Results: 1}, report.Losses)
		assert.Len(t, fold.Surface(), len(s.Nodes)-1)
		text, err := os.ReadFile(path)
		require.NoError(t, err)
		assert.Equal(t, stays, bytes.Contains(text, []byte("Stray.")), "only later formats have records that DSH skips")
	}
}

func TestAnUnknownTypeSwitchesNoRepairOff(t *testing.T) {
	s := logscript.NewScript(t, 4).Turns("one").Event("agent/retry", `{"after":3}`)
	unknown := s.Lines[len(s.Lines)-1]
	s.Turns("two").Replace("user/message", logscript.Input("rewind-1", object{"kind": "plugin"}), s.Nodes[5], s.Nodes[8])
	events, _, report := repaired(t, s.Write())
	assert.Empty(t, report.Unknown)
	assert.Equal(t, unknown, strings.TrimSpace(events[gjson.Get(unknown, "seq").Int()].Raw))
}

func TestABadMarkerStillHidesItsTurn(t *testing.T) {
	for name, c := range map[string]struct {
		format int
		spoil  func(s *script, first, last int)
	}{
		"older keys": {4, func(s *script, first, last int) {
			s.Set("surfaceOp", object{"op": "replace", "start": first, "end": last})
		}},
		"newer keys": {0, func(s *script, first, last int) {
			s.Set("surfaceOp", object{"op": "replace", "startSeq": first, "endSeq": last})
		}},
		"plugin kind": {4, func(s *script, _, _ int) { s.Set("data.source.kind", "plugin") }},
		"few sources": {0, func(s *script, first, _ int) { s.Set("sourceEventSeqs", []int{first}) }},
		"system marker": {4, func(s *script, _, _ int) {
			s.Set("type", "system/message").Raw("data", `{"message":{"id":"m","content":[]}}`)
		}},
		"no such ends": {0, func(s *script, first, last int) {
			s.Set("surfaceOp.start", first-1).Set("surfaceOp.end", last+1).Set("sourceEventSeqs", [][]int{{first - 1, last + 1}})
		}},
	} {
		t.Run(name, func(t *testing.T) {
			s := logscript.NewScript(t, c.format).Turns("one")
			kept := len(s.Nodes)
			first, last := s.Turns("two").Nodes[kept], s.Nodes[len(s.Nodes)-1]
			c.spoil(s.Replace("user/message", logscript.Input("rewind-1", object{"kind": "user"}), first, last), first, last)
			events, fold, _ := repaired(t, s.Write())
			assert.Equal(t, s.Nodes, fold.Surface())
			assert.Equal(t, "user/message", events[int64(s.Last())].Get("type").Str)
			assert.Equal(t, surface.Rewound, fold.TurnVisibility(2))
		})
	}
}

func TestAResultThatAMarkerPartedFromItsCallIsHidden(t *testing.T) {
	s := logscript.NewScript(t, 0).Begin().Say("one").Reply("a", "b").Call("a")
	result := s.Replace("user/message", logscript.Input("rewind-1", object{"kind": "user"}), 2, 3).Result("a").Last()
	events, fold, _ := repaired(t, s.Write())
	assert.Len(t, fold.Surface(), 3, "three markers: the closer of the other call is an orphan too")
	assert.NotContains(t, fold.Surface(), result)
	assert.Equal(t, "tool/result", events[int64(result)].Get("type").Str)
}

func TestALostEventIsNeverMadeUp(t *testing.T) {
	whole := talk(talk(logscript.NewScript(t, 0))).Lines
	for code, lines := range map[string][]string{
		"mend-no-result":  slices.Delete(slices.Clone(whole), 8, 9),
		"mend-unnumbered": slices.Replace(slices.Clone(whole), 3, 4, strings.Replace(whole[3], `"seq":2,`, "", 1)),
		"mend-lost":       slices.Replace(slices.Clone(whole), 3, 4, whole[3][:30]),
	} {
		report := Examine(t.Context(), logOf(t, lines), false)
		require.NotNil(t, report.Fatal, code)
		assert.Equal(t, code, report.Fatal.Code)
	}
}

// meanwhile runs a function when a reader first asks whether it is cancelled, which it does at its first line.
type meanwhile struct {
	context.Context
	once func()
}

func (m meanwhile) Err() error {
	m.once()
	return nil
}

func TestALogThatGrowsWhileItIsReadIsNotBeyondRepair(t *testing.T) {
	s := talk(logscript.NewScript(t, 0))
	path := s.Write()
	longer, err := os.ReadFile(talk(s).Write())
	require.NoError(t, err)
	report := Examine(meanwhile{t.Context(), sync.OnceFunc(func() { require.NoError(t, os.WriteFile(path, longer, 0o600)) })}, path, false)
	assert.Nil(t, report.Fatal)
	assert.NotNil(t, report.Unread)
}

// FuzzEvents holds that whatever is called mendable comes out sound.
func FuzzEvents(f *testing.F) {
	for format := range 5 {
		first := talk(logscript.NewScript(f, format))
		second := talk(first.Fork()).Compact()
		second.Replace("assistant/message", second.Answer(), second.Last()-1, second.Last()-1)
		talk(first)
		f.Add(strings.Join(first.Lines, "\n"), true)
		f.Add(strings.Join(slices.Concat(first.Lines, second.Lines), "\n"), false)
		f.Add(strings.Join(slices.Concat(first.Lines[:16], second.Lines[3:]), "\n"), true)
	}
	f.Fuzz(func(t *testing.T, events string, upgraded bool) {
		path := logOf(t, []string{events})
		_, _ = rules.Read(t.Context(), path, nil)
		report := Examine(t.Context(), path, upgraded)
		if cmp.Or(report.Fatal, report.Unread, report.Left) != nil || report.Header == nil {
			return
		}
		var text bytes.Buffer
		require.NoError(t, report.Write(t.Context(), &text, report.Header, false, true))
		require.NoError(t, os.WriteFile(path, text.Bytes(), 0o600))
		require.Nil(t, verdictOn(t, path).First(upgraded), text.String())
	})
}
