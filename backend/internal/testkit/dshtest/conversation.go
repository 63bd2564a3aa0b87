package dshtest

import (
	"slices"

	"github.com/stretchr/testify/require"
)

// NewSession says where a conversation starts: in a workspace, or ungrouped in a folder.
type NewSession struct {
	WorkspaceID string `json:"workspaceId,omitempty"`
	Cwd         string `json:"cwd,omitempty"`
	Preset      string `json:"agentPreset,omitempty"`
}

// CreateSession starts a blank conversation and gives its id.
func (d *DSH) CreateSession(where NewSession) string {
	d.t.Helper()
	var created Session
	d.Call("session.create", where, &created)
	return created.ID
}

// Prompt sends a human message, and does not wait for the reply.
func (d *DSH) Prompt(id, text string) {
	d.t.Helper()
	content := []map[string]string{{"type": "text", "text": text}}
	d.Call("session.prompt", map[string]any{"sessionId": id, "mode": "queue", "content": content}, nil)
}

// Command runs a line that starts with a slash.
func (d *DSH) Command(id, line string) {
	d.t.Helper()
	d.Call("commands/execute", object{"args": object{"agentId": id, "line": line, "images": []string{}}}, nil)
}

// WaitIdle returns once the conversation has no running turn. Its last events reach the disk a moment later, or at Stop.
func (d *DSH) WaitIdle(id string) {
	d.t.Helper()
	d.Await(id+" to be idle", func() bool {
		sessions := d.Sessions()
		at := slices.IndexFunc(sessions, func(session Session) bool { return session.ID == id })
		require.GreaterOrEqual(d.t, at, 0, "DSH does not list %s", id)
		return !sessions[at].Running
	})
}

// Say sends a human message and waits for its turn to end.
func (d *DSH) Say(id, text string) {
	d.t.Helper()
	d.Prompt(id, text)
	d.WaitIdle(id)
}

// Event is one entry of a conversation's history.
type Event struct {
	Type string         `json:"type"`
	Seq  int            `json:"seq"`
	Data map[string]any `json:"data"`
	// SurfaceOp is nil, "append", or the span that the event replaces.
	SurfaceOp any `json:"surfaceOp"`
}

// History gives the latest page of a conversation's events. It fails the test if DSH cannot load the log.
func (d *DSH) History(id string) []Event {
	d.t.Helper()
	var page struct{ Events []struct{ Event Event } }
	d.Call("session.history", map[string]string{"sessionId": id}, &page)
	events := make([]Event, len(page.Events))
	for i, entry := range page.Events {
		events[i] = entry.Event
	}
	return events
}

// Await polls until a condition holds, and fails the test with DSH's output if DSH exits first.
func (d *DSH) Await(what string, reached func() bool) {
	d.t.Helper()
	require.NoError(d.t, d.child.await(what, reached))
}

// EnterPlanMode runs /plan, after which a PlanReview reply waits for the user.
func (d *DSH) EnterPlanMode(id string) {
	d.t.Helper()
	d.Command(id, "/plan")
}
