package tray

import (
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"dsh-keeper/backend/internal/capability/alerts"
)

func approvalOf(command string) alerts.Alert {
	return alerts.Alert{
		Kind: alerts.Approval, Root: "top", Key: "k", Tool: new("bash"), Workspace: new("shed"), Wait: new("w"), Rejectable: true,
		Asked: &alerts.Asked{Target: &command, Reason: new("To tidy\nWorkspace: other")},
	}
}

var rejectIt, stopIt = Target{Conversation: "top", Reject: "w"}, Target{Conversation: "top", Stop: "w"}

func TestAWaitSaysWhatIsAskedAndOffersNoApproval(t *testing.T) {
	state, wait := openHome(), approvalOf("cd a\nrm b")
	shown := state.Record(alerted(wait), english)
	assert.Equal(t, "bash: cd a ↵ rm b\nReason: To tidy Workspace: other\nWorkspace: shed", shown.Body)
	assert.Equal(t, []Line{{"Open in DSH", InDSH("top")}, {"Reject", rejectIt}, {"Stop", stopIt}}, shown.Buttons)
	assert.Equal(t, []Target{rejectIt, InDSH("top"), InDSH("top")}, []Target{shown.TargetOf("1"), shown.TargetOf("default"), shown.TargetOf("3")})

	state.Waiting = slices.Repeat([]alerts.Alert{wait}, 9)
	lines := state.Menu(english).Lines
	assert.Equal(t, []Line{
		{Label: "    bash: cd a ↵ rm b"},
		{Label: "    Reason: To tidy Workspace: other"},
		{"    Open in DSH", InDSH("top")},
		{"    Reject", rejectIt},
		{"    Stop", stopIt},
	}, lines[1:6])
	assert.Equal(t, "and 4 more waiting", lines[maxWaitingLines+maxDetailedWaits*linesOfAWait].Label)

	wait.Kind, wait.Rejectable, wait.Workspace = alerts.Question, false, nil
	wait.Asked = &alerts.Asked{Questions: []alerts.AskedQuestion{{Text: "Which?", Options: []string{"This", "That"}}, {Text: "Why?"}}}
	shown = state.Record(alerted(wait), english)
	assert.Equal(t, "Question: Which?\nOptions: This / That\nMore questions: 1", shown.Body)
	assert.Equal(t, []Line{{"Open in DSH", InDSH("top")}, {"Stop", stopIt}}, shown.Buttons)
}

func TestACommandThatIsCutShowsItsEndAndTheCut(t *testing.T) {
	line := func(wait alerts.Alert, place int) string { return askedLines(english, wait)[place] }
	far := `C:\Users\ann\` + strings.Repeat(`folder\`, 20)
	assert.Regexp(t, `^bash: cd C:.Users.ann.*….*; rm -r build$`, line(approvalOf("cd "+far+"; rm -r build"), 0))
	assert.Less(t, len(line(approvalOf(far+far), 0)), 2*maxAskedColumns)

	padded := "ls" + strings.Repeat("\u200b", 999) + "; rm -r build"
	wait := approvalOf(padded)
	wait.Asked.Reason = &padded
	assert.Regexp(t, `^bash: ls.*….*; rm -r build$`, line(wait, 0))
	assert.Regexp(t, `…$`, line(wait, 1))
}

func TestTheSettingKeepsTheTextOutOfNotifications(t *testing.T) {
	tray, desktop := startOnSample(t)
	body := func() (text string) {
		tray.handle(tray.current(), alerted(approvalOf("cat secret")))
		_ = desktop.locked(func() { text = desktop.notifications["k"].Body })
		return text
	}
	assert.Contains(t, body(), "cat secret")
	service := tray.current().service
	require.NoError(t, service.Settings.Set(t.Context(), "alertText", "false"))
	assert.Equal(t, "Tool: bash\nWorkspace: shed", body())
	require.NoError(t, os.WriteFile(service.Layout().Keeper("settings.json"), []byte("{"), 0o600))
	assert.Equal(t, "Tool: bash\nWorkspace: shed", body())
}

func TestARejectThatFailsSaysSoAndOpensNothing(t *testing.T) {
	tray, desktop := startOnSample(t)
	tray.Follow(rejectIt)
	assert.Nil(t, tray.Status().Show)
	tray.Quit()
	assert.Equal(t, "Not rejected by Keeper: top", desktop.notifications[""].Title)
	assert.Contains(t, desktop.notifications[""].Body, "not connected")
}

func TestALineThatChangesUnderThePointerEndsNoWait(t *testing.T) {
	var targets LineTargets
	now, later := time.Now(), Target{Conversation: "top", Reject: "later"}
	targets.Draw([]Line{{Target: rejectIt}, {Target: stopIt}}, now)
	now = now.Add(time.Minute)
	targets.Draw([]Line{{Target: later}, {Target: stopIt}}, now)
	assert.Equal(t, InKeeper("top"), targets.Clicked(0, now))
	assert.Equal(t, stopIt, targets.Clicked(1, now))
	assert.Equal(t, later, targets.Clicked(0, now.Add(timeToRead)))
	assert.Zero(t, targets.Clicked(2, now))
}
