package rules

import (
	"encoding/json"
	"fmt"
	"strings"

	"github.com/tidwall/sjson"

	"dsh-keeper/backend/internal/dsh/event"
)

// This file builds the events that Keeper adds to a log, each numbered to come next.

// MarkerText is what the model reads in place of hidden messages.
const MarkerText = "[The user took back the messages that stood here. Carry on as if they had never been sent.]"

const (
	// DSH compares this sentence letter for letter.
	notStartedText = "The tool call was interrupted before the Harness recorded it as started. Retry it if it is still needed."
	notStartedCode = "TOOL_NOT_STARTED"
	notStartedName = "ToolNotStartedError"
	unknownText    = "DSH stopped during this tool call, which may or may not have taken effect. Check before repeating it."
)

var markerContent = textContent(MarkerText)

func textContent(text string) []object { return []object{{"type": "text", "text": text}} }

// newEvent keeps DSH's order of keys, for whoever reads a log by eye.
type newEvent struct {
	Type      string `json:"type"`
	Seq       int    `json:"seq"`
	Time      int64  `json:"time"`
	Data      object `json:"data"`
	SurfaceOp any    `json:"surfaceOp,omitempty"`
	Sources   []int  `json:"sourceEventSeqs,omitempty"`
}

func (j *Judge) write(next newEvent) []byte {
	next.Seq, next.Time = j.NextSeq(), max(next.Time, j.lastTime)
	line, _ := json.Marshal(next)
	return line
}

// NextCloser gives the next of the events with which DSH ends a crashed turn, or nil if no turn is open.
func (j *Judge) NextCloser() []byte {
	switch {
	case len(j.waiting) > 0 && j.step != 0:
		return j.interruptedResult(j.waiting[0])
	case j.step != 0:
		return j.write(newEvent{Type: "step/end", Data: object{"turn": j.turn, "step": j.step}})
	case j.turn != 0:
		return j.write(newEvent{Type: "turn/end", Data: object{"turn": j.turn, "reason": object{"kind": "interrupted"}}})
	}
	return nil
}

func (j *Judge) interruptedResult(unanswered call) []byte {
	result := newEvent{Type: "tool/result", SurfaceOp: "append"}
	text, failure := notStartedText, object{"name": notStartedName, "code": notStartedCode}
	if unanswered.startSeq >= 0 {
		text, failure = unknownText, object{"name": "ToolOutcomeUnknownError", "code": "TOOL_OUTCOME_UNKNOWN"}
		result.Sources = []int{unanswered.startSeq}
	}
	message := object{"role": "tool", "toolCallId": unanswered.id, "isError": true, "content": textContent(text)}
	if j.format < currentFormat {
		block := object{"type": "tool-result", "toolCallId": unanswered.id, "isError": true, "content": textContent(text)}
		message = object{"role": "user", "content": []object{block}}
	}
	message["id"] = fmt.Sprintf("%s%s-%d", interruptedPrefix, unanswered.id, j.NextSeq())
	message["source"] = object{"kind": "tool", "callId": unanswered.id}
	result.Data = object{"turn": j.turn, "step": j.step, "message": message, "error": failure}
	return j.write(result)
}

// opening starts the turn, or else the step, that the event in hand lacks.
func (j *Judge) opening() Fix {
	time, _ := j.event.get("time").integer()
	if j.turn == 0 {
		return insert(j.write(newEvent{Type: "turn/start", Time: time, Data: object{"turn": j.lastTurn + 1}}))
	}
	return insert(j.write(newEvent{Type: "step/start", Time: time, Data: object{"turn": j.turn, "step": j.lastStep + 1}}))
}

// expiry ends a compaction as DSH does when it resumes a conversation, because nothing else can once a turn has
// crossed it.
func (j *Judge) expiry() Fix {
	return insert(j.write(newEvent{Type: "session/end-seed", Data: object{}}))
}

// Marker gives the event that hides these messages, which are a stretch of the surface, from the model.
func (j *Judge) Marker(id string, hidden []int, now int64) []byte {
	return j.write(newEvent{
		Type: "user/message", Time: now, SurfaceOp: j.replacing(hidden), Sources: hidden,
		Data: object{"id": id, "role": "user", "content": markerContent, "source": j.pluginSource("rewind")},
	})
}

func (j *Judge) replacing(hidden []int) object {
	start, end := SpanKeys(j.format)
	return object{"op": "replace", start: hidden[0], end: hidden[len(hidden)-1]}
}

// asInput makes a message in the user's name of a system message or reply that cannot stand where it does.
// One that replaces others becomes a marker.
func (j *Judge) asInput() Fix {
	message := j.message()
	data := object{"id": message.get("id").text(), "role": "user", "content": markerContent, "source": j.pluginSource("rewind")}
	if content := message.get("content"); content.isArray() && saysSomething(content) || !j.replaces() {
		data["content"] = copied(content)
	}
	if !j.replaces() {
		data["source"] = j.pluginSource("system-message")
	} else if !strings.HasPrefix(message.get("id").text(), event.MarkerPrefix) {
		data["id"] = event.MarkerPrefix + j.newID(message)
	}
	line, _ := sjson.SetBytes(j.line, "type", "user/message")
	line, _ = sjson.SetBytes(line, "data", data)
	return Fix{Action: Set, Value: line}
}

// Title gives the event with which DSH renames a conversation for its user.
func (j *Judge) Title(text string, now int64) []byte {
	return j.write(newEvent{Type: event.TitleType, Time: now, Data: object{"title": text, "messageSeqs": []int{}, "source": object{"kind": "user"}}})
}
