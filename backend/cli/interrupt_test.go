package cli

import (
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/tidwall/gjson"

	"dsh-keeper/backend/internal/testkit/dshtest"
)

func TestAWaitIsListedRejectedAndStopped(t *testing.T) {
	s := newShell(t)
	dshtest.AddPolicy(t, s.home)
	dsh, project := dshtest.Start(t, s.home), t.TempDir()
	id := dsh.CreateSession(dshtest.NewSession{Cwd: project})
	row := func(field string) gjson.Result { return s.json("list", `conversations.#(id=="`+id+`").`+field) }
	item := func(line string) gjson.Result {
		_, stdout, _ := s.run(line + " --json")
		return gjson.Get(stdout, "items.0")
	}
	refuses := func(code, line string) {
		t.Helper()
		status, stdout, _ := s.run(line + " --yes --json")
		assert.Equal(t, exitError, status, line)
		assert.Equal(t, `["skipped","`+code+`"]`, gjson.Get(stdout, "items.0.[status,why.code]").Raw, line)
	}
	awaitSubject := func(subject string) gjson.Result {
		dsh.Await(subject, func() bool {
			return item("reject "+id).Get("subject").Str == subject+"\nThe test wants an approval request."
		})
		return item("reject " + id)
	}

	dsh.Model().Next(dshtest.Approval("touch early"))
	dsh.Prompt(id, "Tidy the shed")
	awaitSubject("touch early")
	assert.Equal(t, `["approval",true,false]`, row("[waiting,running,stoppable]").Raw)
	_, table, _ := s.run("list")
	assert.Regexp(t, "Tidy the shed +waiting\n", table)
	refuses("wait-not-connected", "reject "+id)
	refuses("wait-not-connected", "stop "+id)

	s.json("bridge install --yes", "")
	dsh.Await("the bridge", func() bool { return item("reject "+id).Get("wait").Str != "" })
	refuses("wait-not-rejectable", "reject "+id)
	assert.Equal(t, "planned", item("stop "+id).Get("status").Str)
	assert.Equal(t, `["approval",true,true]`, row("[waiting,running,stoppable]").Raw)
	assert.Equal(t, "done", item("stop "+id+" --yes").Get("status").Str)
	assert.Equal(t, `[null,false,false]`, row("[waiting,running,stoppable]").Raw)
	refuses("stop-idle", "stop "+id)
	refuses("wait-no-approval", "reject "+id)

	dsh.Model().Next(dshtest.Subagent("Do the part"), dshtest.Approval("touch one"), dshtest.Approval("touch two\x1b[2J"))
	dsh.Prompt(id, "Delegate it")
	first := awaitSubject("touch one").Get("wait").Str
	assert.Equal(t, "approval", row("waiting").Str)
	assert.Equal(t, "done", item("reject "+id+" --yes --wait "+first).Get("status").Str)
	second := awaitSubject("touch two\ufffd[2J").Get("wait").Str
	refuses("wait-over", "reject "+id+" --wait "+first)
	refuses("wait-over", "stop "+id+" --wait "+first)
	_, preview, _ := s.run("reject " + id)
	assert.Contains(t, preview, "bash asks (--wait "+second+"):\n  | touch two")
	assert.Contains(t, preview, "add --yes --wait "+second+" ")
	status, _, _ := s.run("reject " + id + " --yes --wait=")
	assert.Equal(t, 2, status)
	assert.Equal(t, "done", item("reject "+id+" --yes").Get("status").Str)
	dsh.WaitIdle(id)
	made, _ := filepath.Glob(filepath.Join(project, "*"))
	assert.Empty(t, made)
}
