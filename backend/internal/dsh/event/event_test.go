package event_test

import (
	"encoding/json"
	"fmt"
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"dsh-keeper/backend/internal/dsh/event"
)

// table is testdata/cases.json, which the bridge's tests read too.
type table struct {
	Lines []struct {
		Name, Speaker, Text, Starts, Answers string
		Activity, LastPrompt, Marker, Failed bool
		Event                                json.RawMessage
	}
	Forks []struct {
		Name      string
		Inherited int64
		Header    json.RawMessage
		Events    []json.RawMessage
	}
}

func readTable(t *testing.T) (cases table) {
	text, err := os.ReadFile("testdata/cases.json")
	require.NoError(t, err)
	require.NoError(t, json.Unmarshal(text, &cases))
	require.NotEmpty(t, cases.Lines)
	require.NotEmpty(t, cases.Forks)
	return cases
}

func TestEachLineMeansWhatTheTableSays(t *testing.T) {
	speakers := map[string]event.Speaker{"human": event.Human, "automated": event.Automated, "context": event.Context}
	for _, c := range readTable(t).Lines {
		t.Run(c.Name, func(t *testing.T) {
			kind := event.Type(c.Event)
			input := event.InputOf(kind, c.Event)
			assert.Equal(t, speakers[c.Speaker], input.Speaker)
			assert.Equal(t, c.Marker, input.IsMarker())
			assert.Equal(t, c.Activity, event.IsActivity(kind, c.Event))
			assert.Equal(t, c.LastPrompt, event.MovesLastPrompt(kind, c.Event))
			require.Equal(t, c.Starts != "", event.IsCall(kind))
			require.Equal(t, c.Answers != "", event.IsResult(kind))
			switch {
			case c.Starts != "":
				assert.Equal(t, c.Starts, event.CallOf(c.Event).ID)
			case c.Answers != "":
				result := event.ResultOf(c.Event)
				assert.Equal(t, []any{c.Answers, c.Failed, c.Text}, []any{result.CallID, result.Failed, event.Text(result.Content, "")})
			case c.Text != "":
				assert.Equal(t, c.Text, input.Text())
			}
		})
	}
}

func TestAnInlinedFileReadsAsItWasSent(t *testing.T) {
	content := gjson.Parse(`[{"type":"text","text":"\n\nRead"},{"type":"text","text":"\n\n<file>"},{"type":"text","text":"Thanks"}]`)
	assert.Equal(t, "\n\nRead\n\n<file>\n\nThanks", event.Input{Content: content}.Text())
}

func TestAForkInheritsWhatTheTableSays(t *testing.T) {
	for _, c := range readTable(t).Forks {
		var seed event.Seed
		seed.Add(event.Header, c.Header)
		assert.Equal(t, c.Inherited > 0, seed.Inherits("turn/start", c.Events[0]), "%s: before any cut", c.Name)
		for _, line := range c.Events {
			seed.Add(event.Type(line), line)
		}
		for seq, line := range c.Events {
			assert.Equal(t, int64(seq) < c.Inherited, seed.Inherits(event.Type(line), line), "%s: %d", c.Name, seq)
		}
	}
}

func TestAPackedRowStandsForItsParts(t *testing.T) {
	for line, want := range map[string][3]int64{
		`{"type":"turn/start","seq":4,"time":9}`:                                    {4, 1, 9},
		`{"type":"text-chunks","seq0":5,"time0":8,"data":{"texts":["a","b","c"]}}`:  {5, 3, 8},
		`{"type":"reasoning-chunks","seq0":5,"time0":8,"data":{"texts":["a"]}}`:     {5, 1, 8},
		`{"type":"tool-call-chunks","seq0":6,"time0":7,"data":{"args":["{", "}"]}}`: {6, 2, 7},
	} {
		kind := event.Type([]byte(line))
		seq, count := event.Numbering(kind, []byte(line))
		assert.Equal(t, want, [3]int64{seq.Int(), int64(count), event.Time(kind, []byte(line))}, line)
	}
}

func TestAReplyNamesItsCallsInEitherShape(t *testing.T) {
	const blocks = `"content":[{"type":"text","text":"x"},{"type":"tool-call","id":"a"},{"type":"tool-call","id":"b"}]`
	assert.Equal(t, []string{"a", "b"}, event.CallsIn([]byte(`{"data":{"message":{`+blocks+`}}}`)))
	assert.Equal(t, []string{"a", "b"}, event.CallsIn([]byte(`{"data":{`+blocks+`}}`)))
}

func message(id, source string) string {
	return fmt.Sprintf(`{"id":%q,"content":[{"type":"text","text":"say %[1]s"}],"source":%s}`, id, source)
}

func splice(seq int, target string, start, removed int, inserted string) []byte {
	return fmt.Appendf(nil, `{"type":"agent/inbox/spliced","seq":%d,"time":%[1]d,"data":{"target":%q,"start":%d,"removedCount":%d,"inserted":[%s]}}`,
		seq, target, start, removed, inserted)
}

func replay(header string, splices ...[]byte) *event.Inbox {
	inbox := &event.Inbox{}
	inbox.Add(event.Header, []byte(header))
	for _, line := range splices {
		inbox.Add(event.Type(line), line)
	}
	return inbox
}

const user = `{"kind":"user"}`

func TestTheInboxHoldsWhatWasNeitherTakenNorCancelled(t *testing.T) {
	edit := splice(3, event.NextTurn, 1, 1, message("edited", user))
	inbox := replay(`{}`,
		splice(0, event.NextTurn, 0, 0, message("taken", user)+","+message("kept", `{"kind":"schedule"}`)+","+message("typo", user)),
		splice(1, event.NextTurn, 0, 1, ""),
		splice(2, event.NextStep, 0, 0, message("steer", `{"kind":"im"}`)),
		edit, edit)
	assert.False(t, inbox.Broken)
	assert.Equal(t, []event.Queued{
		{ID: "steer", Target: event.NextStep, Speaker: event.Human, Text: "say steer", Seq: 2, Time: 2},
		{ID: "kept", Target: event.NextTurn, Speaker: event.Automated, Text: "say kept"},
		{ID: "edited", Target: event.NextTurn, Index: 1, Speaker: event.Human, Text: "say edited", Seq: 3, Time: 3},
	}, inbox.Waiting())
}

func TestOnlyALaterForkInheritsTheInbox(t *testing.T) {
	queued := splice(0, event.NextTurn, 0, 0, message("a", user))
	assert.Empty(t, replay(`{"version":0,"seedLength":1}`, queued).Waiting())
	assert.Len(t, replay(`{"version":4,"isSeeded":true}`, queued).Waiting(), 1)
}

func TestASpliceThatDoesNotFitBreaksTheInbox(t *testing.T) {
	for name, bad := range map[string][]byte{
		"past the end":  splice(1, event.NextTurn, 2, 0, ""),
		"too many":      splice(1, event.NextTurn, 1, 1, ""),
		"negative":      splice(1, event.NextTurn, -1, 1, ""),
		"no such queue": splice(1, "later", 0, 0, ""),
		"an id twice":   splice(1, event.NextStep, 0, 0, message("a", user)),
	} {
		assert.True(t, replay(`{}`, splice(0, event.NextTurn, 0, 0, message("a", user)), bad).Broken, name)
	}
}

func TestAPluginThatAsksForATurnIsAChatChannel(t *testing.T) {
	const plugin = `{"kind":"plugin","plugin":"feishu"}`
	var speakers event.Speakers
	speakers.Add("agent/inbox/spliced", splice(0, event.NextTurn, 0, 0, message("chat", plugin)))
	speakers.Add("agent/inbox/spliced", splice(1, event.NextStep, 0, 0, message("note", plugin)))
	later := event.Speakers{Expected: speakers.Expected}
	assert.Equal(t, event.Context, later.Add("user/message", []byte(`{"data":`+message("note", plugin)+`}`)).Speaker)
	assert.Equal(t, event.Human, later.Add("user/message", []byte(`{"data":`+message("chat", plugin)+`}`)).Speaker)
	assert.Empty(t, later.Expected)
}
