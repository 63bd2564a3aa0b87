package keeper_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"dsh-keeper/backend/internal/capability/rewind"
	"dsh-keeper/backend/internal/testkit/dshtest"
)

func TestUndoingAnApprovalPutsARealDSHBackInPlanMode(t *testing.T) {
	t.Parallel()
	f := openHome(t, tempDir(t))
	dsh := f.startBridgedDSH()
	page := dsh.OpenPage()
	isPlanning := func() bool {
		requests := dsh.Model().Requests()
		return strings.Contains(requests[len(requests)-1].Body, "You are in plan mode")
	}
	approved := func() string {
		id := dsh.CreateSession(dshtest.NewSession{Cwd: tempDir(t)})
		converse(dsh, id, "1")
		dsh.EnterPlanMode(id)
		dsh.Model().Next(dshtest.PlanReview("A plan"), dshtest.Text("Done."))
		dsh.Prompt(id, "Plan it")
		page.Answer(id)
		dsh.Await("both turns on disk", func() bool { return strings.Count(f.lines(id), `"turn/end"`) == 2 })
		assert.False(t, isPlanning())
		return id
	}
	bridged, stopped := approved(), approved()

	resend := rewindTo(bridged, 2)
	resend.Rewind.Resend = &rewind.Resend{Text: "ASK-again"}
	f.expect(resend, outcomes{bridged: "done: rewind-plan-mode"})
	dsh.WaitIdle(bridged)
	assert.True(t, isPlanning())

	dsh.Stop()
	f.reopen()
	f.expect(rewindTo(stopped, 2), outcomes{stopped: "done: rewind-plan-mode"})
	dsh = f.startDSH()
	assert.Equal(t, "ASK-1 SAY-1", remembered(t, dsh, stopped))
	assert.True(t, isPlanning())
}
