package logscript

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"
	"github.com/tidwall/sjson"

	"dsh-keeper/backend/internal/dsh/sessionlog"
)

// Script builds a log of any format that DSH loads, unless a test spoils it. It works out the surface by itself, so
// that the product's can be held against it.
type Script struct {
	Format int
	// Lines starts with the header.
	Lines []string
	// Seq is the next event's number, and Nodes has those of the messages that the model sees.
	Seq        int
	Nodes      []int
	Turn, Step int
	// Now is the time of the last event.
	Now int64

	t testing.TB
}

// NewScript starts with a header.
func NewScript(t testing.TB, format int) *Script {
	s := &Script{Format: format, Now: 1_790_000_000_000, t: t}
	header := Object{"type": "session", "version": format, "id": "talk", "createdAt": s.Now, "cwd": "/work", "delegationDepth": 0}
	if format >= 2 {
		header["isSeeded"] = false
	}
	s.Lines = []string{s.encode(header)}
	return s
}

func (s *Script) encode(value any) string {
	text, err := json.Marshal(value)
	require.NoError(s.t, err)
	return string(text)
}

// Fork gives a second writer, which knows all so far and has written nothing.
func (s *Script) Fork() *Script {
	other := *s
	other.Lines, other.Nodes, other.Now = nil, slices.Clone(s.Nodes), s.Now+1000
	return &other
}

// Last is the number of the last event.
func (s *Script) Last() int { return s.Seq - 1 }

// Take adds a whole line as it is.
func (s *Script) Take(line string) *Script {
	if operation := gjson.Get(line, "surfaceOp"); operation.IsObject() {
		start, end := s.SpanKeys()
		first, last := slices.Index(s.Nodes, int(operation.Get(start).Int())), slices.Index(s.Nodes, int(operation.Get(end).Int()))
		require.True(s.t, first >= 0 && last >= first, "%s is not on the surface %v", operation.Raw, s.Nodes)
		s.Nodes = slices.Replace(s.Nodes, first, last+1, s.Seq)
	} else if operation.Exists() {
		s.Nodes = append(s.Nodes, s.Seq)
	}
	s.Lines, s.Seq = append(s.Lines, line), s.Seq+1
	return s
}

// SpanKeys names a replacement's ends.
func (s *Script) SpanKeys() (start, end string) {
	if s.Format >= 3 {
		return "startSeq", "endSeq"
	}
	return "start", "end"
}

func (s *Script) event(kind string, data any, rest string) *Script {
	s.Now++
	return s.Take(fmt.Sprintf(`{"type":%q,"seq":%d,"time":%d,"data":%s%s}`, kind, s.Seq, s.Now, s.encode(data), rest))
}

// Event adds one that is no message. Its data is given as JSON.
func (s *Script) Event(kind, data string, values ...any) *Script {
	return s.event(kind, json.RawMessage(fmt.Sprintf(data, values...)), "")
}

// Append adds a message.
func (s *Script) Append(kind string, data Object) *Script {
	return s.event(kind, data, `,"surfaceOp":"append"`)
}

// Replace adds a message in the place of those from first to last.
func (s *Script) Replace(kind string, data Object, first, last int) *Script {
	start, end := s.SpanKeys()
	hidden := s.Nodes[slices.Index(s.Nodes, first) : slices.Index(s.Nodes, last)+1]
	return s.event(kind, data, fmt.Sprintf(`,"surfaceOp":{"op":"replace",%q:%d,%q:%d},"sourceEventSeqs":%s`, start, first, end, last, s.encode(hidden)))
}

// Set changes the last line, and Raw does so with JSON.
func (s *Script) Set(path string, value any) *Script { return s.Raw(path, s.encode(value)) }

// Raw is Set for a value that is given as JSON.
func (s *Script) Raw(path, value string) *Script {
	line, err := sjson.SetRaw(s.Lines[len(s.Lines)-1], path, value)
	require.NoError(s.t, err)
	s.Lines[len(s.Lines)-1] = line
	return s
}

// Without takes fields out of the last line.
func (s *Script) Without(paths ...string) *Script {
	for _, path := range paths {
		require.True(s.t, gjson.Get(s.Lines[len(s.Lines)-1], path).Exists(), path)
		s.Lines[len(s.Lines)-1], _ = sjson.Delete(s.Lines[len(s.Lines)-1], path)
	}
	return s
}

// Source names one of DSH's producers, which were plugins before format 4.
func (s *Script) Source(kind, plugin string) Object {
	if s.Format < 4 {
		return Object{"kind": "plugin", "plugin": plugin}
	}
	return Object{"kind": kind}
}

// Input is a message in the user's name, whose text is its id too.
func Input(text string, source Object) Object {
	return Object{"id": text, "role": "user", "content": []Object{textBlock(text)}, "source": source}
}

// InStep is the data of a message that lies in the open step.
func (s *Script) InStep(role string, source Object, blocks ...Object) Object {
	message := Object{"id": fmt.Sprint("m", s.Now), "role": role, "content": append([]Object{}, blocks...), "source": source}
	return Object{"turn": s.Turn, "step": s.Step, "message": message}
}

// StartTurn opens a turn and no step.
func (s *Script) StartTurn() *Script {
	s.Turn, s.Step = s.Turn+1, 0
	return s.Event("turn/start", `{"turn":%d}`, s.Turn)
}

// StartStep opens the next step.
func (s *Script) StartStep() *Script {
	s.Step++
	return s.Event("step/start", `{"turn":%d,"step":%d}`, s.Turn, s.Step)
}

// EndStep ends the open step.
func (s *Script) EndStep() *Script {
	return s.Event("step/end", `{"turn":%d,"step":%d}`, s.Turn, s.Step)
}

// EndTurn ends the open turn.
func (s *Script) EndTurn() *Script {
	return s.Event("turn/end", `{"turn":%d,"reason":{"kind":"completed"}}`, s.Turn)
}

// Begin opens a turn and its first step, with the system prompt where that is a message.
func (s *Script) Begin() *Script {
	if s.StartTurn().StartStep(); s.Format >= 3 && len(s.Nodes) == 0 {
		s.System()
	}
	return s
}

// Prompt is the data of a system message.
func (s *Script) Prompt() Object {
	return s.InStep("system", s.Source("system-prompt", "@deepseek-ai/dsh-system-prompt"), textBlock("Be brief."))
}

// System adds a system message.
func (s *Script) System() *Script { return s.Append("system/message", s.Prompt()) }

// Say adds the user's message.
func (s *Script) Say(text string) *Script {
	return s.Append("user/message", Input(text, Object{"kind": "user"}))
}

// Request adds a request header.
func (s *Script) Request() *Script {
	return s.Event("request/header", `{"header":{"config":{"provider":"mock","model":"small"}},"reason":"initial"}`)
}

// Chunks adds a packed row of three, in the formats that have them.
func (s *Script) Chunks() *Script {
	s.Now++
	s.Take(fmt.Sprintf(`{"type":"text-chunks","seq0":%d,"time0":%d,"data":{"turn":%d,"step":%d,"index":0,"dt":[0,0],"texts":["On"," it","."]}}`,
		s.Seq, s.Now, s.Turn, s.Step))
	s.Seq += 2
	return s
}

// Answer is the data of a reply that makes these calls.
func (s *Script) Answer(calls ...string) Object {
	blocks := []Object{textBlock("On it.")}
	for _, id := range calls {
		blocks = append(blocks, Object{"type": "tool-call", "id": id, "name": "read", "arguments": "{}"})
	}
	data := s.InStep("assistant", Object{"kind": "model", "provider": "mock", "model": "small"}, blocks...)
	if s.Format >= 2 {
		data["stream"] = []Object{}
	}
	return data
}

// Reply adds a reply that makes these calls.
func (s *Script) Reply(calls ...string) *Script {
	return s.Append("assistant/message", s.Answer(calls...))
}

// Call starts a call.
func (s *Script) Call(id string) *Script {
	return s.Event("tool/call", `{"turn":%d,"step":%d,"callId":%q,"name":"read","arguments":"{}"}`, s.Turn, s.Step, id)
}

// Outcome is the data of a call's result.
func (s *Script) Outcome(id, text string, failed bool) Object {
	source, answer := Object{"kind": "tool", "callId": id}, Object{"toolCallId": id, "isError": failed, "content": []Object{textBlock(text)}}
	if s.Format < 4 {
		answer["type"] = "tool-result"
		return s.InStep("user", source, answer)
	}
	data := s.InStep("tool", source)
	answer["id"], answer["role"], answer["source"] = fmt.Sprint("m", s.Now), "tool", source
	data["message"] = answer
	return data
}

// Result answers a call.
func (s *Script) Result(id string) *Script {
	return s.Append("tool/result", s.Outcome(id, "Done.", false))
}

// NotStarted closes a call that never began, in these words.
func (s *Script) NotStarted(id, text string) *Script {
	return s.Append("tool/result", s.Outcome(id, text, true)).
		Set("data.message.id", fmt.Sprintf("interrupted-tool-result-%s-%d", id, s.Last())).
		Raw("data.error", `{"name":"ToolNotStartedError","code":"TOOL_NOT_STARTED"}`)
}

// UseTool is one step, after which the next is open. Every call has the same id, as with some models.
func (s *Script) UseTool() *Script {
	return s.Reply("call").Call("call").Result("call").Set("sourceEventSeqs", []int{s.Last() - 1}).EndStep().StartStep()
}

// End replies, and ends the step and the turn.
func (s *Script) End() *Script { return s.Reply().EndStep().EndTurn() }

// Turns adds a whole turn for each prompt.
func (s *Script) Turns(prompts ...string) *Script {
	for _, prompt := range prompts {
		s.Begin().Say(prompt).UseTool().End()
	}
	return s
}

// StartCompaction starts one between turns.
func (s *Script) StartCompaction() *Script {
	return s.Event("compaction/start", `{"compactionId":"c","turn":null}`)
}

// Summary is a compaction's record of a summary of all that the model sees, but for the system prompt.
func (s *Script) Summary() *Script {
	hidden := s.Nodes[min(s.Format/3, 1):]
	return s.Event("compaction/summary", `{"compactionId":"c","summary":[],"shadowedRange":{"start":%d,"end":%d},"shadowedSeqs":%s,`+
		`"shadowedTokenCount":1,"provider":"mock","model":"small"}`, hidden[0], hidden[len(hidden)-1], s.encode(hidden))
}

// Checkpoint puts that summary in their place.
func (s *Script) Checkpoint() *Script {
	source := s.Source("compact-checkpoint", "compact")
	source["compactionId"] = "c"
	return s.Replace("user/message", Input("summary", source), s.Nodes[min(s.Format/3, 1)], s.Nodes[len(s.Nodes)-1])
}

// EndCompaction ends one between turns.
func (s *Script) EndCompaction() *Script {
	return s.Event("compaction/end", `{"compactionId":"c","turn":null}`)
}

// Compact is a whole compaction.
func (s *Script) Compact() *Script { return s.StartCompaction().Summary().Checkpoint().EndCompaction() }

// Write stores the log as plain lines in a temporary folder.
func (s *Script) Write() string { return s.WriteIn(s.t.TempDir(), false) }

// WriteIn stores the log under its format's name. A compressed one has its events in one frame.
func (s *Script) WriteIn(dir string, compressed bool) string {
	text := []byte(strings.Join(s.Lines, "\n") + "\n")
	if header := len(s.Lines[0]) + 1; compressed {
		text = sessionlog.AppendFrame(sessionlog.AppendFrame(nil, text[:header]), text[header:])
	}
	path := filepath.Join(dir, sessionlog.Name{Format: s.Format, Compressed: compressed}.String())
	require.NoError(s.t, os.MkdirAll(dir, 0o700))
	require.NoError(s.t, os.WriteFile(path, text, 0o600))
	return path
}
