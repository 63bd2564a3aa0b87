package surface

import (
	"fmt"

	"dsh-keeper/backend/internal/dsh/event"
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

const withdrawalPrefix = event.MarkerPrefix + "only-"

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

// identify sets a message's role and id. It gives the calls that a reply makes, or the one that a result answers.
func (f *Fold) identify(found *Event, line []byte) (calls []string) {
	switch input := f.speakers.Add(found.Type, line); {
	case found.Type == "assistant/message":
		found.Role, calls = Reply, event.CallsIn(line)
	case found.Type == "tool/result":
		found.Role, calls = Result, []string{event.ResultOf(line).CallID}
	case !event.IsInput(found.Type):
		found.Role = System
	case input.IsMarker():
		found.Role, found.ID = Marker, input.ID
	case input.Replaces:
		found.Role = Checkpoint
	case input.Speaker != event.Human:
		found.Role = Context
	case input.ID == "":
		// DSH gives this id to a message from before messages had one.
		found.Role, found.ID = Prompt, fmt.Sprintf("legacy-message:%s:%d", f.ID, found.Seq)
	default:
		found.Role, found.ID = Prompt, input.ID
	}
	return calls
}
