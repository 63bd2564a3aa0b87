package surface

import (
	"fmt"
	"strings"

	"github.com/tidwall/gjson"
)

// Role is what a message is to a reader. An event that is no message has none.
type Role uint8

// The roles.
const (
	NoMessage Role = iota
	// Prompt is human input, at the start of a turn or in the middle of one.
	Prompt
	// Context is what DSH or a plugin sent in the user's name.
	Context
	Reply
	Result
	// System is a system or developer message.
	System
	// Marker stands for rewound or withdrawn messages.
	Marker
	// Checkpoint is the summary that stands for compacted messages.
	Checkpoint
)

// The forge knows a marker by the first prefix too.
const (
	markerPrefix     = "rewind-"
	withdrawalPrefix = markerPrefix + "only-"
)

// Event is what a Fold learnt from one line.
type Event struct {
	Type string
	// Seq is -1 for the header, and the first of its events for a packed row.
	Seq int
	// Turn is the turn that the event lies in, or 0 between turns.
	Turn int
	Role Role
	// ID is a prompt's or a marker's message id.
	ID string
	// MidTurn is true for a prompt that came after its turn's first prompt or reply.
	MidTurn bool
	// Replaces is true for a message that stands for earlier ones. A chat does not draw it as a message.
	Replaces bool
	// Repeat is true for a line that was added before, as those of a torn frame are. Only Type and Seq are then set.
	Repeat bool
}

// UserMessagePath is where a line of this type holds its user message.
func UserMessagePath(eventType string, line []byte) string {
	if eventType == "steering/message" && gjson.GetBytes(line, "data.message.role").Exists() {
		return "data.message"
	}
	return "data"
}

func (f *Fold) identify(event *Event, line []byte) {
	switch event.Type {
	case "user/message", "steering/message":
		f.identifyUserMessage(event, line)
	case "assistant/message":
		event.Role = Reply
	case "tool/result":
		event.Role = Result
	case "system/message", "developer/message":
		event.Role = System
	}
}

func (f *Fold) identifyUserMessage(event *Event, line []byte) {
	message := UserMessagePath(event.Type, line)
	id := gjson.GetBytes(line, message+".id").Str
	switch {
	case event.Replaces && strings.HasPrefix(id, markerPrefix):
		event.Role, event.ID = Marker, id
	case event.Replaces:
		event.Role = Checkpoint
	case gjson.GetBytes(line, message+".source.kind").Str != "user":
		event.Role = Context
	case id == "":
		// DSH gives this id to a message from before messages had one.
		event.Role, event.ID = Prompt, fmt.Sprintf("legacy-message:%s:%d", f.ID, event.Seq)
	default:
		event.Role, event.ID = Prompt, id
	}
}

// callsIn gives the calls that a reply makes, or the one that a result answers.
func callsIn(role Role, line []byte) []string {
	if role == Result {
		return []string{either(line, "data.message.source.callId", "data.callId").Str}
	}
	if role != Reply {
		return nil
	}
	const ids = `content.#(type=="tool-call")#.id`
	var calls []string
	for _, id := range either(line, "data.message."+ids, "data."+ids).Array() {
		calls = append(calls, id.Str)
	}
	return calls
}

func either(line []byte, path, olderPath string) gjson.Result {
	if found := gjson.GetBytes(line, path); found.Exists() {
		return found
	}
	return gjson.GetBytes(line, olderPath)
}

// IsPacked says that a line of this type stands for several events, numbered from its seq0.
func IsPacked(eventType string) bool {
	return eventType == "text-chunks" || eventType == "reasoning-chunks" || eventType == "tool-call-chunks"
}

// Numbering gives a line's first seq and how many events it stands for.
func Numbering(eventType string, line []byte) (seq gjson.Result, count int) {
	switch {
	case !IsPacked(eventType):
		return gjson.GetBytes(line, "seq"), 1
	case eventType == "tool-call-chunks":
		return gjson.GetBytes(line, "seq0"), number(line, "data.args.#")
	}
	return gjson.GetBytes(line, "seq0"), number(line, "data.texts.#")
}

func timeOf(eventType string, line []byte) int64 {
	if IsPacked(eventType) {
		return gjson.GetBytes(line, "time0").Int()
	}
	return gjson.GetBytes(line, "time").Int()
}

func number(line []byte, path string) int { return int(gjson.GetBytes(line, path).Int()) }
