package alerts

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"dsh-keeper/backend/internal/bridge"
	"dsh-keeper/backend/internal/dsh/event"
)

// atOnceMillis is the longest gap between two turns that still counts as going straight on.
const atOnceMillis = 250

// waitingTools are those whose call is itself a wait.
var waitingTools = map[string]string{"ask_user_question": Question, "exit_plan_mode": PlanReview}

// story is what a log's lines add up to.
type story struct {
	id   string
	seed event.Seed
	// nextSeq passes over the lines of a torn frame when they are visited again.
	nextSeq int64
	// open has the waits by their call.
	open map[string]*openWait
	// arguments are those of this step's calls, by their id. An approval names only that.
	arguments map[string]string
	// lastEnd is the end of the turn before, until the user sends something new.
	lastEnd *bridge.Event

	newsSince int64
	news      []bridge.Event
}

type openWait struct {
	bridge.Event
	approvalID string
	told       bool
}

// meanings has the types of event that matter, beside calls and results. Other lines are not parsed beyond their type.
var meanings = map[string]func(s *story, data gjson.Result, at int64){
	"approval/asked":   (*story).asked,
	"approval/decided": (*story).decided,
	"turn/start":       (*story).turnStarted,
	"turn/end":         (*story).turnEnded,
	"step/end":         func(s *story, _ gjson.Result, _ int64) { s.arguments = nil },
	// A resume or a fork: nothing from before it is waiting.
	"session/end-seed": func(s *story, _ gjson.Result, at int64) { s.closeAll(at) },
}

func (s *story) fold(line []byte) error {
	kind := event.Type(line)
	if s.seed.Add(kind, line); kind == event.Header {
		s.id = gjson.GetBytes(line, "id").Str
	}
	meaning := meanings[kind]
	if s.id == "" || meaning == nil && !event.IsCall(kind) && !event.IsResult(kind) && !event.MayAsk(kind) {
		return nil
	}
	if seq, _ := event.Numbering(kind, line); seq.Exists() {
		if seq.Int() < s.nextSeq {
			return nil
		}
		s.nextSeq = seq.Int() + 1
	}
	switch at := event.Time(kind, line); {
	case !s.seed.IsOwn(kind, line):
	case meaning != nil:
		meaning(s, gjson.GetBytes(line, "data"), at)
	case event.IsCall(kind):
		s.called(event.CallOf(line), at)
	case event.IsResult(kind):
		s.returned(line, at)
	case slices.ContainsFunc(event.Inserted(kind, line), func(input event.Input) bool { return input.Speaker == event.Human }):
		s.lastEnd = nil
	}
	return nil
}

// called files a call that is nested in run_code under the outer one, as the bridge does.
func (s *story) called(call event.Call, at int64) {
	if s.arguments == nil {
		s.arguments = map[string]string{}
	}
	s.arguments[call.ID] = strings.Clone(call.Arguments.String())
	if kind := waitingTools[call.Tool]; kind != "" {
		s.begin(bridge.Event{Kind: kind, Call: cmp.Or(call.Root, call.ID), Tool: call.Tool, Arguments: s.arguments[call.ID], At: at}, "")
	}
}

func (s *story) returned(line []byte, at int64) {
	if len(s.open) == 0 {
		return
	}
	// A nested call's result repeats the call.
	if call := event.CallOf(line); call.Root == "" {
		s.close(event.ResultOf(line).CallID, at)
	} else if waitingTools[call.Tool] != "" {
		s.close(call.Root, at)
	}
}

func (s *story) asked(data gjson.Result, at int64) {
	call := cmp.Or(text(data, "callId"), text(data, "id"))
	s.begin(bridge.Event{
		Kind: Approval, Call: call, Tool: text(data, "toolName"), Arguments: s.arguments[call], Reason: text(data, "reason"), At: at,
	}, text(data, "id"))
}

func (s *story) decided(data gjson.Result, at int64) {
	for call, w := range s.open {
		if w.Kind == Approval && w.approvalID == data.Get("id").Str {
			s.close(call, at)
		}
	}
}

// turnStarted takes back the end of the turn before, if DSH went straight on with input that it already had.
func (s *story) turnStarted(_ gjson.Result, at int64) {
	s.closeAll(at)
	if end := s.lastEnd; end != nil && at-end.At <= atOnceMillis {
		end.Continues = true
		s.news = append(s.news, *end)
	}
	s.lastEnd = nil
}

func (s *story) turnEnded(data gjson.Result, at int64) {
	s.closeAll(at)
	if s.lastEnd = nil; at < s.newsSince {
		return
	}
	s.lastEnd = &bridge.Event{
		Kind: bridge.TurnEnded, Session: s.id, At: at, Turn: int(data.Get("turn").Int()),
		Outcome: text(data, "reason.kind"), Message: text(data, "reason.error.message"),
	}
	s.news = append(s.news, *s.lastEnd)
}

func (s *story) begin(wait bridge.Event, approvalID string) {
	if wait.Session = s.id; s.open[wait.Call] == nil {
		s.open[wait.Call] = &openWait{Event: wait, approvalID: approvalID}
	}
}

// close also tells of a recent wait that it never told of, because the bridge may have.
func (s *story) close(call string, at int64) {
	if w := s.open[call]; w != nil && (w.told || at >= s.newsSince) {
		s.news = append(s.news, bridge.Event{Kind: bridge.Resolved, Session: s.id, Call: w.Call, At: max(at, w.At)})
	}
	delete(s.open, call)
}

func (s *story) closeAll(at int64) {
	s.arguments = nil
	for call := range s.open {
		s.close(call, at)
	}
}

// text gives a copy, or a short id would keep a whole line alive.
func text(data gjson.Result, path string) string { return strings.Clone(data.Get(path).Str) }
