package event

import (
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

// MarkerPrefix starts the id of a message that stands for rewound ones, Keeper's or a plugin's.
const MarkerPrefix = "rewind-"

const spliced = "agent/inbox/spliced"

// Input is a message in the user's name.
type Input struct {
	Speaker Speaker
	// ID is empty in the earliest logs.
	ID string
	// Producer is the source's kind, or the plugin's name.
	Producer string
	// Replaces is true for a message that stands for earlier ones. It is Context, whatever its source claims.
	Replaces bool
	// Content is the message's blocks.
	Content gjson.Result

	unclear bool
}

// IsInput says that a line of this type is a message in the user's name.
func IsInput(eventType string) bool {
	return eventType == "user/message" || eventType == "steering/message"
}

// InputOf reads one line by itself. A reader of a whole log learns more from Speakers.
func InputOf(eventType string, line []byte) Input {
	if !IsInput(eventType) {
		return Input{}
	}
	input := inputIn(Message(eventType, line))
	if get(line, "surfaceOp").IsObject() {
		input.Speaker, input.Replaces, input.unclear = Context, true, false
	}
	return input
}

func inputIn(message gjson.Result) Input {
	input := Input{ID: text(message.Get("id")), Content: message.Get("content")}
	input.Producer, input.Speaker, input.unclear = identify(message.Get("source"))
	return input
}

// IsPrompt says that the message asks for work, whoever sent it.
func (i Input) IsPrompt() bool { return i.Speaker == Human || i.Speaker == Automated }

// IsMarker says that the message stands for rewound ones.
func (i Input) IsMarker() bool { return i.Replaces && strings.HasPrefix(i.ID, MarkerPrefix) }

// IsLateAnswer says that the message answers a question whose call has already returned.
func (i Input) IsLateAnswer() bool { return i.Producer == lateAnswer }

func (i Input) isActivity() bool {
	return i.Speaker == Human || i.Speaker == Automated && i.Producer == goal
}

// Inserted gives the messages that a line puts into the inbox.
func Inserted(eventType string, line []byte) []Input {
	if eventType != spliced {
		return nil
	}
	var inputs []Input
	for _, message := range get(line, "data.inserted").Array() {
		input := inputIn(message)
		// Context never asks for a turn of its own, so an unclear message that does is taken for a chat channel's.
		if input.unclear && get(line, "data.target").Str == NextTurn {
			input.Speaker = Human
		}
		inputs = append(inputs, input)
	}
	return inputs
}

// IsActivity says that the line ends idleness: a person's input, also while it only waits, a command with text, or a
// goal and its rounds. A schedule or a webhook fires whether or not anyone still cares.
func IsActivity(eventType string, line []byte) bool { return brings(eventType, line, Input.isActivity) }

// AsksForWork says that the line is activity, or brings an automated prompt.
func AsksForWork(eventType string, line []byte) bool { return brings(eventType, line, Input.IsPrompt) }

// MayAsk says that a line of this type can be activity, or ask for work.
func MayAsk(eventType string) bool {
	return IsInput(eventType) || eventType == spliced || eventType == "command/run" || eventType == "goal/change"
}

func brings(eventType string, line []byte, counts func(Input) bool) bool {
	switch eventType {
	case "command/run":
		return strings.TrimSpace(get(line, "data.args").Str) != ""
	case "goal/change":
		return true
	}
	return counts(InputOf(eventType, line)) || slices.ContainsFunc(Inserted(eventType, line), counts)
}

// MovesLastPrompt says that DSH's own list dates the conversation by this line. That proves no idleness: DSH passes
// over all input but its own box's, and counts a marker that claims to be the user's.
func MovesLastPrompt(eventType string, line []byte) bool {
	return eventType == "user/message" && get(line, "data.source.kind").Str == User
}

// Speakers reads the messages of a whole log. The zero value is ready for the first line.
type Speakers struct {
	// Expected has the ids, a line each, of the plugins' messages that asked for a turn and have not come yet.
	// It is all that a later pass needs.
	Expected string
}

// maxExpected bounds Expected, from which a cancelled message never leaves.
const maxExpected = 16 << 10

// Add is InputOf, and also knows a chat channel that writes under its plugin's name, as it had to before format 4.
func (s *Speakers) Add(eventType string, line []byte) Input {
	for _, queued := range Inserted(eventType, line) {
		if queued.unclear && queued.IsPrompt() && queued.ID != "" {
			s.Expected += "\n" + queued.ID + "\n"
			s.Expected = s.Expected[max(len(s.Expected)-maxExpected, 0):]
		}
	}
	input := InputOf(eventType, line)
	if input.unclear && input.ID != "" {
		if before, after, found := strings.Cut(s.Expected, "\n"+input.ID+"\n"); found {
			input.Speaker, s.Expected = Human, before+after
		}
	}
	return input
}
