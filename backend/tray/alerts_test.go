package tray

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"dsh-keeper/backend/internal/capability/alerts"
	"dsh-keeper/backend/internal/change"
	"dsh-keeper/backend/internal/wording"
	"dsh-keeper/backend/keeper"
)

func alerted(alert alerts.Alert) keeper.Event {
	return keeper.Event{Kind: keeper.EventAlert, Alert: alert}
}

func TestASubagentsWaitNamesAndLeadsToItsTopConversation(t *testing.T) {
	state := openHome()
	state.Record(checked(1, "ungrouped"), english)
	wait := alerts.Alert{
		Kind: alerts.Approval, ID: "child", Root: "top", Key: "k", Repeat: true,
		Title: new("Tidy\nQuit"), Workspace: new("shed"), Tool: new("bash"),
	}
	state.Waiting = []alerts.Alert{wait}

	assert.Equal(t, &Notification{
		Title: "Needs approval: Tidy Quit", Body: "Tool: bash\nWorkspace: shed\nIt is still waiting.", Target: InDSH("top"), Key: "k",
	}, state.Record(alerted(wait), english))
	menu := state.Menu(english)
	assert.Equal(t, IconWaiting, menu.Icon, "a wait shows before the check's warning")
	assert.Equal(t, Line{"Needs approval: Tidy Quit", InDSH("top")}, menu.Lines[0])
}

func TestAnEndingIsListedUntilItsConversationGoesOn(t *testing.T) {
	state := openHome()
	failed := state.Record(alerted(alerts.Alert{Kind: alerts.Error, Root: "a", Key: "k", Message: new("out\nof tea")}), english)
	assert.Equal(t, &Notification{Title: "Failed: a", Body: "out of tea", Target: InDSH("a")}, failed)
	state.Record(alerted(alerts.Alert{Kind: alerts.Finished, Root: "b"}), english)
	assert.Equal(t, []Line{{"Finished: b", InDSH("b")}, {"Failed: a", InDSH("a")}}, state.Menu(english).Lines[:2])
	assert.Equal(t, IconPlain, state.Menu(english).Icon)

	state.Record(alerted(alerts.Alert{Kind: alerts.Question, Root: "a", Key: "q"}), english)
	assert.Len(t, state.Ended, 1)
}

func TestAWarningNamesWhatStoppedEvenWithTheCheckSwitchedOff(t *testing.T) {
	state := openHome()
	state.Overview.Settings.CheckAlerts = false
	warnings := []*wording.Reason{
		wording.New("warning-lost").Because(wording.New("bridge-cannot-archive")), wording.New("warning-format", "version", "5"),
	}
	state.Overview.Warnings = warnings

	assert.Contains(t, state.Record(keeper.Event{Kind: keeper.EventWarned, Warnings: warnings}, english).Body, "no way to archive")
	menu := state.Menu(english)
	assert.Equal(t, IconWarning, menu.Icon)
	assert.Contains(t, menu.Lines[0].Label, "no way to archive")
	assert.Equal(t, "Keeper cannot change logs of format 5", menu.Lines[1].Label)
}

func TestRecycledSnapshotsAreReportedOnlyWhenTheyStayed(t *testing.T) {
	state := openHome()
	event := keeper.Event{Kind: keeper.EventSnapshotsRecycled, Items: []change.Result{{ID: "a", Status: "done", Went: new("recycle")}}}
	assert.Nil(t, state.Record(event, english))
	event.Items[0] = change.Result{ID: "a", Status: "failed", Why: wording.New("no-permission", "path", "history-file")}
	assert.Contains(t, state.Record(event, english).Body, "history-file")
}

func TestATitleDoesNotShowAKey(t *testing.T) {
	alert := alerts.Alert{Kind: alerts.Finished, Title: new("帮我配置这个密钥 sk-" + strings.Repeat("0a1b", 3))}
	assert.Contains(t, alertNotification("en", alert, false).Title, "帮我配置这个密钥 •••")
}
