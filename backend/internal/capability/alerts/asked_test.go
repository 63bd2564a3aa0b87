package alerts

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"dsh-keeper/backend/internal/bridge"
	"dsh-keeper/backend/internal/fsx"
)

func TestWhatAWaitAsks(t *testing.T) {
	const patch = "*** Begin Patch\n*** Update File: a.go\n*** Move to: b.go\n@@\n-x\n*** Delete File: C:\\old.txt\n"
	for _, test := range []struct {
		kind, tool, reason string
		arguments          any
		want               string
	}{
		{Approval, "pwsh", "escalate sandbox to danger-full-access: To tidy", object{"command": "rm a\r\nrm b"}, "rm a\nrm b\nTo tidy"},
		{Approval, "bash", "", object{"command": "ls", "description": "List"}, "ls\nList"},
		{Approval, "write", "A hook asks", object{"file_path": "/etc/hosts", "content": "x"}, "/etc/hosts\nA hook asks"},
		{Approval, "write", "", object{"command": "ls", "file_path": "/etc/hosts"}, "/etc/hosts"},
		{Approval, "bash", "", json.RawMessage(`{"command":"ls","command":"rm a"}`), "rm a"},
		{Approval, "mcp_copy", "", object{"path": "a", "over": "b"}, `{"over":"b","path":"a"}`},
		{Approval, "str_replace_editor", "", object{"command": "create", "path": "/a"}, "/a"},
		{Approval, "apply_patch", "", object{"input": patch + "*** End Patch"}, "a.go\nb.go\nC:\\old.txt"},
		{Approval, "apply_patch", "", object{"input": patch}, "a.go\nb.go\nC:\\old.txt\n…"},
		{Approval, "mcp_mail", "", object{"to": "ann"}, `{"to":"ann"}`},
		{Approval, "bash", "", object{"command": "ls\r\x1b[2K\u202erm"}, "ls\ufffd\ufffd[2K\ufffdrm"},
		{Approval, "bash", "", object{"command": strings.Repeat("长", 5000)}, strings.Repeat("长", maxTargetRunes) + "…"},
		{Approval, "bash", "Log in with hunter22", object{"command": "PGPASSWORD=hunter22 psql; rm a"}, "PGPASSWORD=••• psql; rm a\nLog in with •••"},
		{Approval, "bash", "", object{"command": strings.Repeat("长", maxTargetRunes-12) + "ftp://a:hunter22@b"}, strings.Repeat("长", maxTargetRunes-12) + "ftp://a:•••…"},
		{Approval, "bash", "", object{"command": "PASSWORD=$(rm a) login"}, "PASSWORD=$(rm a) login"},
		{Approval, "bash", "", 7, ""},
		{Question, "", "", object{"questions": []object{
			{"question": "Which?", "options": []object{{"label": "This"}, {"label": "That"}}}, {"question": "Why?"},
		}}, "Which?\nThis / That\nWhy?"},
		{Question, "", "", object{"questions": slices.Repeat([]object{{"question": "?"}}, 99)}, strings.Repeat("?\n", maxListed) + "…"},
		{Question, "", "", object{"questions": 7}, ""},
		{PlanReview, "", "", object{"plan": "\n# Shelves first\r\n\n## Then"}, "Shelves first"},
		{PlanReview, "", "", object{"plan": "No heading\nat all"}, "No heading"},
	} {
		arguments, err := json.Marshal(test.arguments)
		require.NoError(t, err)
		assert.Equal(t, test.want, askedIn(bridge.Event{Kind: test.kind, Tool: test.tool, Reason: test.reason, Arguments: string(arguments)}).text())
	}
}

func TestAnErrorDoesNotRepeatAKey(t *testing.T) {
	event := bridge.Event{Message: "401: sk-" + strings.Repeat("0a1b", 8) + " is invalid"}
	assert.Equal(t, new("401: ••• is invalid"), newReport(Error, "", event, FromLog, time.Now()).Message)
}

func TestALogTellsWhatANestedCallAsks(t *testing.T) {
	for format, kind := range map[int]string{0: "tool/code-dispatch-start", 4: "tool/ptc-dispatch-start"} {
		nested := logged{kind, object{"rootCallId": "c1", "subCallId": "c1:1", "name": "bash", "arguments": object{"command": "ls"}}}
		log := newLog(t, t.TempDir(), "a", format, nil).add(started(1), called("c1", "run_code"), nested, asked("c1:1"))
		var read tail
		events := read.read(t.Context(), log.path, fsx.StampOf(log.path), 0)
		require.Len(t, events, 1)
		assert.Equal(t, "ls", askedIn(events[0]).text())
	}
}

func TestAWaitCanBeEndedOnlyWhileItsBridgeIsThere(t *testing.T) {
	c := newClockwork()
	wait := c.event(Approval)
	c.fromLog(wait)
	c.after(time.Second)
	assert.Nil(t, c.waiting()[0].Wait)
	wait.Wait, wait.Rejectable = "w", true
	c.fromBridge(wait)
	assert.Equal(t, new("w"), c.waiting()[0].Wait)
	c.fromBridge(c.event(bridge.Disconnected))
	assert.Nil(t, c.waiting()[0].Wait)
	assert.False(t, c.waiting()[0].Rejectable)
}
