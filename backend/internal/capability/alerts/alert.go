// Package alerts tells when a conversation waits for the user, finishes or fails. It hears the bridge and follows the
// logs, and reports each event once.
package alerts

import (
	"time"

	"dsh-keeper/backend/internal/bridge"
	"dsh-keeper/backend/internal/jsonx"
	"dsh-keeper/backend/internal/store/state"
)

// The kinds of Alert. The first three are waits.
const (
	Approval   = bridge.Approval
	Question   = bridge.Question
	PlanReview = bridge.PlanReview
	Finished   = "finished"
	Error      = "error"
	// Resolved ends a wait that was announced.
	Resolved = bridge.Resolved
)

// The sources of an Alert.
const (
	FromBridge = "bridge"
	FromLog    = "log"
)

// Alert is one thing to tell the user. Its texts come from a conversation, and so are untrusted.
type Alert struct {
	Kind  string  `json:"kind"`
	ID    string  `json:"id"`
	Title *string `json:"title"`
	At    int64   `json:"at"`

	// Key is the same for a wait, its repeats and its end.
	Key string `json:"key"`
	// Root is the conversation at the top when ID is a subagent, and otherwise ID. Title and Workspace are Root's, and
	// fall back to its id and to its folder's name.
	Root      string  `json:"root"`
	Workspace *string `json:"workspace"`
	Tool      *string `json:"tool"`
	// Subject is what a wait asks, as lines of text, and Asked the same in its parts.
	Subject *string `json:"subject"`
	Asked   *Asked  `json:"asked"`
	// Wait names this very wait for Reject and Stop. It is null while no bridge knows of it.
	Wait       *string `json:"wait"`
	Rejectable bool    `json:"rejectable"`
	// Message explains an error.
	Message *string `json:"message"`
	// Since is when the wait began. Repeat says that it was announced before.
	Since  *int64 `json:"since"`
	Repeat bool   `json:"repeat"`
	// Source is the one that told first, bridge or log.
	Source string `json:"source"`
}

func (a *Alert) since() int64 { return jsonx.OrZero(a.Since) }

// describe takes what a wait asks, and how it can be ended, from one event, so that the two always belong together.
func (a *Alert) describe(event bridge.Event) {
	a.Asked, a.Wait, a.Rejectable = askedIn(event), jsonx.OrNull(event.Wait), event.Rejectable
	if a.Subject = jsonx.OrNull(a.Asked.text()); a.Subject == nil {
		a.Asked = nil
	}
}

// Options are the user's choices.
type Options struct {
	// Off has the kinds that are neither announced nor listed.
	Off map[string]bool
	// Repeat is the time after which a wait is announced again. Zero is never.
	Repeat time.Duration
}

type timing struct {
	// minAge is how old an event in a log must be. DSH batches writes for 200 ms, so by then the log also has
	// a policy's answer, or the start of a queued turn.
	minAge time.Duration
	// bridgeFirst is how long an event in a log waits for a connected bridge, which knows more.
	bridgeFirst time.Duration
	// lookForHost is the pause between looks for the DSH of a wait that no bridge vouches for.
	lookForHost time.Duration
	// unseenHost is how long a wait lasts whose writer cannot be found.
	unseenHost time.Duration
}

var usualTiming = timing{
	minAge: 250 * time.Millisecond, bridgeFirst: 1500 * time.Millisecond,
	lookForHost: 2 * time.Second, unseenHost: 30 * time.Second,
}

const (
	// newsAge is the age at which a turn's end becomes history, wherever it is read.
	newsAge = time.Minute
	// memory is how long an event that is over is remembered. It outlasts newsAge, so none is told twice.
	memory = 2 * newsAge

	maxMessageRunes = 500
)

// OptionsOf takes them from the settings.
func OptionsOf(settings state.Settings) Options {
	return Options{Repeat: time.Duration(settings.AlertRepeatMinutes) * time.Minute, Off: map[string]bool{
		Approval: !settings.AlertApproval, Question: !settings.AlertQuestion, PlanReview: !settings.AlertPlanReview,
		Finished: !settings.AlertFinished, Error: !settings.AlertError,
	}}
}
