package mend

import (
	"bytes"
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

	"dsh-keeper/backend/internal/dsh/surface"
)

// scribe writes events as one DSH would, numbering on from what it last saw.
type scribe struct {
	name      string
	seq, turn int
	lines     []string
}

func (s *scribe) event(kind, data, rest string) int {
	s.lines = append(s.lines, fmt.Sprintf(`{"type":%q,"seq":%d,"time":%d,"data":{%s}%s}`, kind, s.seq, len(s.name), data, rest))
	s.seq++
	return s.seq - 1
}

// talk writes a turn with a tool call and a packed row, and gives its prompt's number.
func (s *scribe) talk() int {
	const appended = `,"surfaceOp":"append"`
	s.turn++
	name, step := fmt.Sprint(s.name, s.turn), fmt.Sprintf(`"turn":%d,"step":1`, s.turn)
	s.event("turn/start", fmt.Sprintf(`"turn":%d`, s.turn), "")
	s.event("step/start", step, "")
	prompt := s.event("user/message", `"id":"`+name+`","role":"user","content":[{"type":"text","text":"`+name+`"}],"source":{"kind":"user"}`, appended)
	s.event("session/title", fmt.Sprintf(`"title":%q,"messageSeqs":[%d]`, name, prompt), "")
	s.lines = append(s.lines, fmt.Sprintf(`{"type":"text-chunks","seq0":%d,"time0":%d,"data":{%s,"texts":["a","b","c"]}}`, s.seq, len(s.name), step))
	s.seq += 3
	s.event("assistant/message", step+`,"message":{"content":[{"type":"tool-call","id":"`+name+`"}]}`,
		appended+fmt.Sprintf(`,"sourceEventSeqs":[[%d,%d]]`, s.seq-3, s.seq-1))
	call := s.event("tool/call", step+`,"callId":"`+name+`"`, "")
	s.event("tool/result", step+`,"message":{"id":"r`+name+`","source":{"callId":"`+name+`"}}`, appended+fmt.Sprintf(`,"sourceEventSeqs":[%d]`, call))
	s.event("step/end", step, "")
	s.event("turn/end", fmt.Sprintf(`"turn":%d`, s.turn), "")
	return prompt
}

func logOf(t testing.TB, version int, lines ...string) string {
	path := filepath.Join(t.TempDir(), "log.jsonl")
	header := fmt.Sprintf(`{"type":"session","version":%d,"id":"a"}`, version)
	require.NoError(t, os.WriteFile(path, []byte(header+"\n"+strings.Join(lines, "\n")+"\n"), 0o600))
	return path
}

// mended repairs a log that must need it, and gives the events of a result that must be sound.
func mended(t *testing.T, path string) (events map[int64]gjson.Result, fold *surface.Fold) {
	t.Helper()
	require.False(t, IsSound(t.Context(), path, nil))
	report := Examine(t.Context(), path)
	require.Nil(t, report.Fatal)
	require.NotEmpty(t, report.Faults)
	var text bytes.Buffer
	require.NoError(t, report.Write(t.Context(), &text, report.Header, false, false))
	require.NoError(t, os.WriteFile(path, text.Bytes(), 0o600))
	require.True(t, IsSound(t.Context(), path, nil), text.String())
	events = map[int64]gjson.Result{}
	for line := range strings.Lines(text.String()) {
		if event := gjson.Parse(line); event.Get("seq").Exists() {
			events[event.Get("seq").Int()] = event
		}
	}
	fold, _, err := surface.Read(t.Context(), path)
	require.NoError(t, err)
	return events, fold
}

func TestTwoWritersLoseNoTurnAndKeepTheirReferences(t *testing.T) {
	random := rand.New(rand.NewPCG(6, 6))
	for range 60 {
		first := &scribe{name: "a"}
		for range random.IntN(3) {
			first.talk()
		}
		lines, second := first.lines, &scribe{name: "bb", seq: first.seq, turn: first.turn}
		for _, writer := range []*scribe{first, second, first, second}[:2+random.IntN(3)] {
			writer.lines = nil
			for range 1 + random.IntN(2) {
				writer.talk()
			}
			lines = append(lines, writer.lines...)
		}
		events, fold := mended(t, logOf(t, 0, lines...))
		turns := 0
		for seq := range int64(fold.NextSeq()) {
			switch event := events[seq]; event.Get("type").Str {
			case "turn/start":
				turns++
			case "session/title":
				assert.Equal(t, event.Get("data.title").Str, events[event.Get("data.messageSeqs.0").Int()].Get("data.id").Str)
			case "assistant/message":
				assert.Equal(t, seq-3, event.Get("sourceEventSeqs|@flatten|0").Int())
			case "tool/result":
				assert.Equal(t, seq-1, event.Get("sourceEventSeqs.0").Int())
			}
			if turn := events[seq].Get("data.turn"); turn.Exists() {
				require.EqualValues(t, turns, turn.Int())
			}
		}
		assert.Equal(t, strings.Count(strings.Join(lines, ""), "turn/start"), turns)
	}
}

func TestATurnThatAnotherWriterClosedAndWentPastKeepsItsReply(t *testing.T) {
	first := &scribe{name: "a"}
	first.talk()
	second := &scribe{name: "bb", seq: 4, turn: 1}
	second.event("step/end", `"turn":1,"step":1`, "")
	second.event("turn/end", `"turn":1`, "")
	second.talk()
	events, fold := mended(t, logOf(t, 0, slices.Concat(first.lines[:4], second.lines, first.lines[4:])...))
	last := events[int64(fold.Surface()[len(fold.Surface())-1])]
	assert.Equal(t, `ra1 3`, last.Get("data.message.id").Str+" "+last.Get("data.turn").Raw)
	assert.Zero(t, fold.OpenTurn())
}

func TestAnEventWithAPackedRowsKeyIsRenumberedByItsOwn(t *testing.T) {
	first, second := &scribe{name: "a"}, &scribe{name: "bb"}
	first.talk()
	second.talk()
	second.event("todo/write", "", `,"seq0":4`)
	events, fold := mended(t, logOf(t, 0, slices.Concat(first.lines, second.lines)...))
	assert.EqualValues(t, 4, events[int64(fold.NextSeq()-1)].Get("seq0").Int())
}

func TestAnOrphanThatClosingTheTurnMakesIsHiddenToo(t *testing.T) {
	s := &scribe{name: "a"}
	s.talk()
	s.talk()
	lines := s.lines[:len(s.lines)-2]
	lines[5] = strings.Replace(lines[5], "tool-call", "text", 1)
	lines[17] = strings.Replace(lines[17], `"callId":"a2"`, `"callId":"other"`, 1)
	_, fold := mended(t, logOf(t, 0, lines...))
	assert.Empty(t, fold.Orphans())
}

func TestABadMarkerStillHidesItsTurn(t *testing.T) {
	const message = `"id":"rewind-1","role":"user","content":[{"type":"text","text":"x"}],"source":{"kind":"%s"}`
	for name, c := range map[string]struct {
		version          int
		kind, data, rest string
	}{
		"older keys":    {4, "user/message", fmt.Sprintf(message, "user"), `"start":14,"end":21},"sourceEventSeqs":[14,19,21]`},
		"newer keys":    {0, "user/message", fmt.Sprintf(message, "user"), `"startSeq":14,"endSeq":21},"sourceEventSeqs":[14,19,21]`},
		"plugin kind":   {4, "user/message", fmt.Sprintf(message, "plugin"), `"startSeq":14,"endSeq":21},"sourceEventSeqs":[14,19,21]`},
		"few sources":   {0, "user/message", fmt.Sprintf(message, "user"), `"start":14,"end":21},"sourceEventSeqs":[14]`},
		"no such ends":  {0, "user/message", fmt.Sprintf(message, "user"), `"start":12,"end":23},"sourceEventSeqs":[[12,23]]`},
		"system marker": {4, "system/message", `"message":{"id":"m"}`, `"startSeq":14,"endSeq":21},"sourceEventSeqs":[14,19,21]`},
	} {
		t.Run(name, func(t *testing.T) {
			s := &scribe{name: "a"}
			s.talk()
			s.talk()
			marker := s.event(c.kind, c.data, `,"surfaceOp":{"op":"replace",`+c.rest)
			events, fold := mended(t, logOf(t, c.version, s.lines...))
			assert.Equal(t, []int{2, 7, 9, marker}, fold.Surface())
			assert.Equal(t, "user/message", events[int64(marker)].Get("type").Str)
		})
	}
}

func TestAResultThatAMarkerPartedFromItsCallIsHidden(t *testing.T) {
	s := &scribe{name: "a"}
	s.talk()
	s.lines, s.seq = s.lines[:7], 9
	s.event("user/message", `"id":"rewind-1","content":[{"type":"text","text":"x"}]`, `,"surfaceOp":{"op":"replace","start":2,"end":7},"sourceEventSeqs":[2,7]`)
	result := s.event("tool/result", `"turn":1,"step":1,"message":{"id":"interrupted-tool-result-1","source":{"callId":"a1"}}`, `,"surfaceOp":"append"`)
	events, fold := mended(t, logOf(t, 0, s.lines...))
	assert.NotContains(t, fold.Surface(), result)
	assert.Equal(t, "tool/result", events[int64(result)].Get("type").Str)
}

func TestALostEventIsNeverMadeUp(t *testing.T) {
	s := &scribe{name: "a"}
	s.talk()
	s.talk()
	for code, lines := range map[string][]string{
		"mend-no-result":  slices.Delete(slices.Clone(s.lines), 7, 8),
		"mend-unnumbered": slices.Replace(slices.Clone(s.lines), 2, 3, strings.Replace(s.lines[2], `"seq":2,`, "", 1)),
		"mend-lost":       slices.Replace(slices.Clone(s.lines), 2, 3, s.lines[2][:30]),
	} {
		report := Examine(t.Context(), logOf(t, 0, lines...))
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
	var s scribe
	s.talk()
	path := logOf(t, 0, s.lines...)
	s.talk()
	longer, err := os.ReadFile(logOf(t, 0, s.lines...))
	require.NoError(t, err)
	report := Examine(meanwhile{t.Context(), sync.OnceFunc(func() { require.NoError(t, os.WriteFile(path, longer, 0o600)) })}, path)
	assert.Nil(t, report.Fatal)
	assert.NotNil(t, report.Unread)
}

// FuzzEvents holds that whatever is called mendable comes out sound.
func FuzzEvents(f *testing.F) {
	first, second := &scribe{name: "a"}, &scribe{name: "bb"}
	first.talk()
	second.talk()
	second.event("assistant/message", `"message":{}`, `,"surfaceOp":{"op":"replace","start":2,"end":9},"sourceEventSeqs":[[2,9]]`)
	f.Add(strings.Join(first.lines, "\n"))
	f.Add(strings.Join(slices.Concat(first.lines, second.lines), "\n"))
	f.Add(strings.Join(slices.Concat(first.lines[:8], second.lines[3:]), "\n"))
	f.Fuzz(func(t *testing.T, events string) {
		path := logOf(t, 0, events)
		IsSound(t.Context(), path, nil)
		report := Examine(t.Context(), path)
		var text bytes.Buffer
		if report.Fatal != nil || report.Unread != nil || report.Header == nil ||
			report.Write(t.Context(), &text, report.Header, false, true) != nil {
			return
		}
		require.NoError(t, os.WriteFile(path, text.Bytes(), 0o600))
		require.True(t, IsSound(t.Context(), path, nil), text.String())
	})
}
