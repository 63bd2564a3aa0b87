package event

import (
	"cmp"

	"github.com/tidwall/gjson"
)

// IsCall says that a line of this type starts a tool call, the model's own or one nested in run_code.
func IsCall(eventType string) bool {
	return eventType == "tool/call" || eventType == "tool/code-dispatch-start" || eventType == "tool/ptc-dispatch-start"
}

// IsResult says that a line of this type answers such a call.
func IsResult(eventType string) bool {
	return eventType == "tool/result" || eventType == "tool/code-dispatch" || eventType == "tool/ptc-dispatch"
}

// Call is the start of a tool call.
type Call struct {
	ID, Tool string
	// Root is the model's own call that a nested one runs in, and empty for any other.
	Root string
	// Arguments is the model's JSON as a string, which may not parse. A nested call's is an object.
	Arguments gjson.Result
}

// CallOf reads a line for which IsCall holds.
func CallOf(line []byte) Call {
	var call Call
	for key, value := range get(line, "data").ForEach {
		switch key.Str {
		case "subCallId":
			call.ID = text(value)
		case "callId":
			call.ID = cmp.Or(call.ID, text(value))
		case "rootCallId":
			call.Root = text(value)
		case "name":
			call.Tool = text(value)
		case "arguments":
			call.Arguments = value
		}
	}
	return call
}

// CallsIn gives the ids of the calls that an assistant/message asks for.
func CallsIn(reply []byte) []string {
	var ids []string
	for _, block := range Message("assistant/message", reply).Get("content").ForEach {
		if block.Get("type").Str == "tool-call" {
			ids = append(ids, text(block.Get("id")))
		}
	}
	return ids
}

// Result is the answer to a tool call.
type Result struct {
	// CallID is the ID of its Call.
	CallID string
	Failed bool
	// Content is the answer's blocks, and Meta what the tool recorded beside them.
	Content, Meta gjson.Result
}

// ResultOf reads a line for which IsResult holds. Nested calls and the earliest logs have the answer in the event,
// format 4 in a message, and the rest in that message's one block. Each level is passed over once.
func ResultOf(line []byte) Result {
	var result Result
	var sourceID string
	level := get(line, "data")
	for depth := 0; depth < 3 && level.IsObject(); depth++ {
		var inner gjson.Result
		for key, value := range level.ForEach {
			switch key.Str {
			case "subCallId", "toolCallId", "callId":
				result.CallID = text(value)
			case "source":
				sourceID = cmp.Or(sourceID, text(value.Get("callId")))
			case "isError":
				result.Failed = result.Failed || value.Bool()
			case "error":
				result.Failed = result.Failed || value.IsObject()
			case "meta":
				if depth == 0 {
					result.Meta = value
				}
			case "message":
				if depth == 0 {
					inner = value
				}
			case "content":
				if result.Content = value; depth == 1 && value.Get("0.type").Str == "tool-result" {
					inner = value.Get("0")
				}
			}
		}
		level = inner
	}
	// DSH pairs by the source.
	result.CallID = cmp.Or(sourceID, result.CallID)
	return result
}

// maxArgumentDepth is where arguments are taken as they are written. Each level reads all that is below it again.
const maxArgumentDepth = 8

// CallWords gives a tool's name and then the values of its arguments, free of JSON's escapes.
func CallWords(tool string, arguments gjson.Result) []string {
	return appendValues([]string{tool}, arguments, maxArgumentDepth)
}

func appendValues(texts []string, value gjson.Result, depth int) []string {
	if value.Type != gjson.JSON || depth == 0 {
		return append(texts, value.String())
	}
	for _, inner := range value.ForEach {
		texts = appendValues(texts, inner, depth-1)
	}
	return texts
}
