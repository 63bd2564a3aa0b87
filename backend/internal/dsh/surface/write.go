package surface

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"

	"github.com/tidwall/gjson"

	"dsh-keeper/backend/internal/dsh/sessionlog"
)

// MarkerText is what the model reads in place of the hidden messages.
const MarkerText = "[The user took back the messages that stood here. Carry on as if they had never been sent.]"

// From this format on, a plugin is a source kind of its own and a tool result has no wrapping block.
const flatFormat = 4

type object = map[string]any

// envelope keeps DSH's order of keys, for whoever reads a log by eye.
type envelope struct {
	Type      string `json:"type"`
	Seq       int    `json:"seq"`
	Time      int64  `json:"time"`
	Data      object `json:"data"`
	SurfaceOp any    `json:"surfaceOp,omitempty"`
	Sources   []int  `json:"sourceEventSeqs,omitempty"`
}

// write numbers an event, folds it in and gives its line.
func (f *Fold) write(event envelope) []byte {
	event.Seq, event.Time = f.nextSeq, max(event.Time, f.lastTime)
	line, _ := json.Marshal(event)
	f.addOnce(line)
	return append(line, '\n')
}

func (f *Fold) marker(id string, hidden []int, now int64) envelope {
	source := object{"kind": "plugin", "plugin": "rewind"}
	if f.Format >= flatFormat {
		source = object{"kind": "plugin:rewind"}
	}
	startKey, endKey := spanKeys(f.Format)
	return envelope{
		Type: "user/message", Time: now, Sources: hidden,
		Data:      object{"id": id, "role": "user", "content": textContent(MarkerText), "source": source},
		SurfaceOp: object{"op": "replace", startKey: hidden[0], endKey: hidden[len(hidden)-1]},
	}
}

// CloseTurn gives the events with which DSH would end a crashed turn, if there is one, and folds them in.
// Left to DSH, they would follow a rewind's marker, and the model would get results without calls.
func (f *Fold) CloseTurn() (lines []byte) {
	if f.openTurn == 0 {
		return nil
	}
	for _, unanswered := range slices.Clone(f.unanswered) {
		lines = append(lines, f.write(f.interruptedResult(unanswered))...)
	}
	if f.openStep != 0 {
		lines = append(lines, f.write(envelope{Type: "step/end", Data: object{"turn": f.openTurn, "step": f.openStep}})...)
	}
	end := envelope{Type: "turn/end", Data: object{"turn": f.openTurn, "reason": object{"kind": "interrupted"}}}
	return append(lines, f.write(end)...)
}

func (f *Fold) interruptedResult(unanswered call) envelope {
	event := envelope{Type: "tool/result", SurfaceOp: "append"}
	text, failure := "DSH stopped before this tool call began.", object{"name": "ToolNotStartedError", "code": "TOOL_NOT_STARTED"}
	if unanswered.seq >= 0 {
		text = "DSH stopped during this tool call, which may or may not have taken effect. Check before repeating it."
		failure, event.Sources = object{"name": "ToolOutcomeUnknownError", "code": "TOOL_OUTCOME_UNKNOWN"}, []int{unanswered.seq}
	}
	message := object{"role": "tool", "toolCallId": unanswered.id, "isError": true, "content": textContent(text)}
	if f.Format < flatFormat {
		block := object{"type": "tool-result", "toolCallId": unanswered.id, "isError": true, "content": textContent(text)}
		message = object{"role": "user", "content": []object{block}}
	}
	message["id"] = fmt.Sprintf("interrupted-tool-result-%s-%d", unanswered.id, f.nextSeq)
	message["source"] = object{"kind": "tool", "callId": unanswered.id}
	event.Data = object{"turn": f.openTurn, "step": unanswered.step, "message": message, "error": failure}
	return event
}

// GrewByMarker says whether what a log has gained since it had this size ends in one of Keeper's markers.
func GrewByMarker(path string, size int64) bool {
	var isMarker bool
	end, err := sessionlog.Scan(context.Background(), path, sessionlog.Cursor{Offset: size}, func(line []byte) error {
		isMarker = gjson.GetBytes(line, "data.content.0.text").Str == MarkerText
		return nil
	})
	return isMarker && err == nil && !end.Torn
}

func textContent(text string) []object { return []object{{"type": "text", "text": text}} }
