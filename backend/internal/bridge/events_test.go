package bridge

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"dsh-keeper/backend/internal/testkit/dshtest"
)

// logged gives a field of the last event of a type in DSH's history.
func (b *bridged) logged(t *testing.T, id, eventType, field string) any {
	t.Helper()
	for _, event := range slices.Backward(b.History(id)) {
		if event.Type == eventType {
			return event.Data[field]
		}
	}
	require.Fail(t, "no "+eventType+" in the log")
	return nil
}

func TestEventsOfARealDSH(t *testing.T) {
	t.Parallel()
	b := startBridged(t)
	page := b.OpenPage()
	archivedEarlier := b.converse("Archived before anyone listened")
	b.Call("workspace.archiveSession", object{"sessionId": archivedEarlier}, nil)
	heard := listen(t, b.home)
	assert.Equal(t, b.DSH.PID(), heard.take(t, Connected, "").PID)

	planning := b.CreateSession(dshtest.NewSession{WorkspaceID: b.workspace})
	b.EnterPlanMode(planning)
	for _, wait := range []struct {
		kind, id, tool, loggedAs string
		reply                    dshtest.Reply
		answer                   func(id string)
	}{
		{Approval, b.converse("Approve"), "bash", "approval/asked", dshtest.Approval("true"), page.Reject},
		{Question, b.converse("Ask"), "ask_user_question", "tool/call", dshtest.Question("Which?", "This", "That"), page.Answer},
		{PlanReview, planning, "exit_plan_mode", "tool/call", dshtest.PlanReview("Plan"), page.Answer},
	} {
		if wait.id != planning {
			heard.take(t, TurnEnded, wait.id)
		}
		b.Model().Next(wait.reply)
		b.Prompt(wait.id, "Go on")
		began := heard.take(t, wait.kind, wait.id)
		assert.Equal(t, b.logged(t, wait.id, wait.loggedAs, "callId"), began.Call)
		assert.Equal(t, wait.tool, began.Tool)

		late := listen(t, b.home)
		eventually(t, "the replay", func() bool { return slices.Contains(late.kinds(), Connected) })
		late.stop()
		assert.Equal(t, []string{wait.kind, Connected, Disconnected}, late.kinds())
		assert.Equal(t, began, late.take(t, wait.kind, wait.id))

		wait.answer(wait.id)
		assert.Equal(t, began.Call, heard.take(t, Resolved, wait.id).Call)
		ended := heard.take(t, TurnEnded, wait.id)
		assert.EqualValues(t, b.logged(t, wait.id, "turn/end", "turn"), ended.Turn)
		assert.Equal(t, Event{Kind: TurnEnded, PID: ended.PID, Session: wait.id, At: ended.At, Turn: ended.Turn, Outcome: "completed"}, ended)
	}

	failing := b.converse("Fail", dshtest.Failure("out of tea"))
	failed := heard.take(t, TurnEnded, failing)
	assert.Equal(t, "error", failed.Outcome)
	assert.Contains(t, failed.Message, "out of tea")
	heard.take(t, Activity, failing)

	cancelled := b.begin("Cancel", dshtest.Approval("true"))
	heard.take(t, Approval, cancelled)
	b.cancel(cancelled)
	heard.take(t, Resolved, cancelled)
	assert.Equal(t, "aborted", heard.take(t, TurnEnded, cancelled).Outcome)

	slow, finish := dshtest.Hang(dshtest.Text("One."))
	queued := b.begin("Queue", slow)
	b.Prompt(queued, "And another")
	finish()
	assert.True(t, heard.take(t, TurnEnded, queued).Continues)
	assert.False(t, heard.take(t, TurnEnded, queued).Continues)

	parent := b.converse("Delegate", dshtest.Subagent("Look around"))
	sessions := b.Sessions()
	child := sessions[slices.IndexFunc(sessions, func(s dshtest.Session) bool { return s.ParentID == parent })]
	assert.Equal(t, parent, heard.take(t, TurnEnded, child.ID).Parent)
	assert.Empty(t, heard.take(t, TurnEnded, parent).Parent)

	// Nobody is asked in these two: a policy answers the first, and outside plan mode the second fails at once.
	allowed := b.converse("Allowed", dshtest.AllowedApproval("true"))
	assert.Equal(t, "allowed-once", b.logged(t, allowed, "approval/decided", "outcome"))
	heard.take(t, TurnEnded, allowed)
	heard.take(t, TurnEnded, b.converse("No plan", dshtest.PlanReview("Plan")))
	require.NoError(t, b.Archive(t.Context(), failing))
	b.Call("workspace.archiveSession", object{"sessionId": queued}, nil)
	heard.take(t, ArchivedInDSH, queued)

	b.Kill()
	heard.take(t, Disconnected, "")
	heard.stop()
	assert.Empty(t, heard.kinds())
	t.Log("from DSH's event to Go:", heard.lags)
}
