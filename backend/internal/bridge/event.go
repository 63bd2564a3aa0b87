package bridge

// The kinds of Event.
const (
	// Connected follows the replay of the waits that were pending when the stream opened.
	Connected = "connected"
	// Disconnected says that this DSH's stream ended. Its waits are no longer known.
	Disconnected = "disconnected"

	Approval   = "approval"
	Question   = "question"
	PlanReview = "plan-review"
	// Resolved ends the wait with the same Session and Call.
	Resolved = "resolved"
	// TurnEnded has the turn's Outcome.
	TurnEnded = "turn-ended"

	// Activity says that a conversation became resident, busy or idle, or was released.
	Activity = "activity"
	// ArchivedInDSH says that DSH archived a conversation, and not at Keeper's request.
	ArchivedInDSH = "archived"
)

// Event is one thing that happened in a running DSH.
type Event struct {
	Kind string `json:"kind"`
	// PID is that of the DSH that it comes from.
	PID     int    `json:"pid"`
	Session string `json:"session,omitempty"`
	// Parent is set when Session is a subagent's, which may be too new for any list.
	Parent string `json:"parent,omitempty"`
	// At is when it happened, in Unix milliseconds. For a replayed wait it is when the wait began.
	At int64 `json:"at"`

	// Call is the id of the tool call that waits, as the log has it too.
	Call string `json:"call,omitempty"`
	Tool string `json:"tool,omitempty"`
	// Arguments is the call's JSON, or a question's in the same shape. Reason is why DSH asks for an approval.
	Arguments string `json:"arguments,omitempty"`
	Reason    string `json:"reason,omitempty"`
	// Wait is the id that Reject and StopTurn take. Rejectable is false for an approval that began before the plugin was loaded.
	Wait       string `json:"wait,omitempty"`
	Rejectable bool   `json:"rejectable,omitempty"`

	// Turn and Outcome are the number and the reason's kind in the log's turn/end. Message explains an error.
	Turn    int    `json:"turn,omitempty"`
	Outcome string `json:"outcome,omitempty"`
	Message string `json:"message,omitempty"`
	// Continues says that another turn follows at once, because more input was queued.
	Continues bool `json:"continues,omitempty"`
	// Viewed says that a visible and focused page of DSH shows this conversation.
	Viewed bool `json:"viewed,omitempty"`
}
