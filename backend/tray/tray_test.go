package tray

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"dsh-keeper/backend/internal/capability/alerts"
	"dsh-keeper/backend/internal/capability/conversations"
	"dsh-keeper/backend/internal/capability/overview"
	"dsh-keeper/backend/internal/capability/restore"
	"dsh-keeper/backend/internal/catalog"
	"dsh-keeper/backend/internal/change"
	"dsh-keeper/backend/internal/store/state"
	"dsh-keeper/backend/internal/wording"
	"dsh-keeper/backend/keeper"
)

const english = wording.English

func openHome() State {
	return State{Overview: &overview.Overview{Settings: state.Settings{CheckAlerts: true}}}
}

func checked(fresh int, kinds ...string) keeper.Event {
	event := keeper.Event{Kind: keeper.EventChecked, New: fresh}
	for _, kind := range kinds {
		event.Findings = append(event.Findings, catalog.Finding{Kind: kind})
	}
	return event
}

func TestMenuTellsNoHomeFromUncheckedFromClean(t *testing.T) {
	assert.Equal(t, []Line{{Label: "No DSH home is open"}}, State{}.Menu(english).Lines)

	state := openHome()
	assert.Equal(t, []Line{{"Not checked yet", PanelFindings}}, state.Menu(english).Lines)

	assert.Nil(t, state.Record(checked(0), english))
	assert.Equal(t, []Line{{"No ungrouped or ghost entries", PanelFindings}}, state.Menu(english).Lines)
}

func TestNewFindingsWarnAndNotifyOnce(t *testing.T) {
	state := openHome()
	assert.Equal(t,
		&Notification{Title: "The check found something to tidy up", Body: "Ungrouped conversations: 1\nGhost cache records: 2", Target: PanelFindings},
		state.Record(checked(3, "ghost-cache", "ungrouped", "ghost-cache"), english))
	assert.Equal(t, []Line{{"Ungrouped conversations: 1", PanelFindings}, {"Ghost cache records: 2", PanelFindings}}, state.Menu(english).Lines)

	assert.Nil(t, state.Record(checked(0, "ungrouped"), english))
	assert.Equal(t, IconWarning, state.Menu(english).Icon)

	state.Record(checked(0), english)
	assert.Equal(t, IconPlain, state.Menu(english).Icon)
}

func TestOnlyWhatStopsDSHKeepsWarningOnceSeen(t *testing.T) {
	state := openHome()
	event := checked(1, "damaged")
	assert.Equal(t, &Notification{Title: "The check found damage", Body: "Damaged: 1", Target: PanelDoctor}, state.Record(event, english))
	state.Unseen = false
	assert.Equal(t, IconPlain, state.Menu(english).Icon)

	event.Findings[0].StopsDSH = true
	assert.Contains(t, state.Record(event, english).Title, "stops DSH from starting")
	state.Unseen = false
	assert.Equal(t, IconWarning, state.Menu(english).Icon)
	assert.Equal(t, []Line{{"DSH cannot start: open Doctor", PanelDoctor}}, state.Menu(english).Lines)
}

func TestANoteIsNoDamage(t *testing.T) {
	state := openHome()
	event := checked(1, "damaged")
	event.Findings[0].Note = true
	assert.Nil(t, state.Record(event, english))
	assert.Equal(t, []Line{{"No ungrouped or ghost entries", PanelFindings}}, state.Menu(english).Lines)
}

func TestSwitchedOffAlertsKeepTheCounts(t *testing.T) {
	state := openHome()
	state.Record(checked(1, "ungrouped"), english)
	state.Overview.Settings.CheckAlerts = false

	assert.Nil(t, state.Record(checked(1, "ungrouped", "ungrouped"), english))
	assert.Equal(t, IconPlain, state.Menu(english).Icon)
	assert.Equal(t, []Line{{"Ungrouped conversations: 2", PanelFindings}}, state.Menu(english).Lines)
}

func TestFullestMenuFitsAndIsWordedInBothLanguages(t *testing.T) {
	state := openHome()
	state.Record(checked(5, "damaged", "ungrouped", "ghost-cache", "leftover", "missing-folder"), english)
	state.Overview.Returned = 1
	state.Overview.Queue.Notices = make([]change.Notice, 2)
	for i := range 500 {
		state.Overview.Queue.Items = append(state.Overview.Queue.Items,
			change.QueueItem{ID: fmt.Sprint("session-", i), Action: change.Archive})
	}

	for range 9 {
		alert := alerts.Alert{Kind: alerts.Question, Title: new("问题")}
		state.Waiting, state.Ended = append(state.Waiting, alert), append(state.Ended, alert)
		state.Latest = append(state.Latest, conversations.Conversation{Title: alert.Title})
		state.Overview.Warnings = append(state.Overview.Warnings, wording.New("warning-silent"))
	}

	inEnglish, inChinese := state.Menu(english), state.Menu(wording.Chinese)
	assert.LessOrEqual(t, len(inEnglish.Lines), MaxLines)
	assert.Subset(t, inEnglish.Lines, []Line{
		{"Queued changes: 500", PanelQueue}, {"    Archive “session-0”", PanelQueue},
		{"Queued changes that did not run: 2", PanelQueue}, {"Ready to put back in DSH: 1", PanelBin},
	})
	assert.Equal(t, "退出", inChinese.Quit)
	for i, line := range inChinese.Lines {
		assert.Regexp(t, `\p{Han}`, line.Label)
		assert.NotContains(t, inEnglish.Lines[i].Label, "tray-")
	}
}

func TestQueueRunNamesWhatDidNotRunBeforeWhatDid(t *testing.T) {
	run := func(statuses ...string) *Notification {
		event := keeper.Event{Kind: keeper.EventQueueRan}
		for i, status := range statuses {
			event.Items = append(event.Items, change.Result{Title: new(fmt.Sprint("T", i)), Action: "delete", Status: status})
		}
		state := openHome()
		return state.Record(event, english)
	}
	assert.Equal(t, &Notification{Title: "Queued changes applied: 5", Body: "Delete “T0”\nDelete “T1”\nDelete “T2”\nand 2 more", Target: PanelQueue},
		run("done", "done", "done", "done", "done"))
	assert.Equal(t, &Notification{Title: "Queued changes that did not run: 2 of 3", Body: "Delete “T1”\nDelete “T2”", Target: PanelQueue},
		run("done", "skipped", "failed"))
	assert.Nil(t, run("queued"), "DSH came back before anything ran")
}

func TestAQueuedChangeIsNamedAsInTheWindow(t *testing.T) {
	tr := translator(english)
	assert.Equal(t, "Delete “T” permanently", tr.queued(change.QueueItem{Action: "delete", Title: new("T"), To: new("permanent")}))
	assert.Equal(t, "Delete “T”", tr.queued(change.QueueItem{Action: "delete", Title: new("T"), To: new("recycle")}))
	assert.Equal(t, "Restore “Ghost records and leftovers”",
		tr.queued(change.QueueItem{Action: "restore", ID: "97ab30a3", BinEntry: &change.BinEntry{Kind: "cleanup"}}))
	assert.Equal(t, "Restore “Unused attachments”",
		tr.queued(change.QueueItem{Action: "restore", ID: "97ab30a3", BinEntry: &change.BinEntry{Kind: "attachments"}}))
}

func TestReturnedEntryLeadsToTheBin(t *testing.T) {
	state := openHome()
	notification := state.Record(keeper.Event{Kind: keeper.EventReturned, Entries: []restore.BinEntry{
		{Entry: "first", Title: new("销售\n数据")}, {Entry: "second", Title: new(" \x00 ")},
	}}, english)
	require.NotNil(t, notification)
	assert.Equal(t, PanelBin, notification.Target)
	assert.Equal(t, []string{"销售 数据", "second"}, strings.Split(notification.Body, "\n")[:2])
}

func TestTitlesBecomeOneShortLine(t *testing.T) {
	for title, want := range map[string]string{
		"one\r\nQuit\tCtrl+Q":    "one Quit Ctrl+Q",
		"a\x00b\x1b[2J\u202ec":   "ab[2Jc",
		"a\u2028b\uffff":         "a b",
		"cut \xff short":         "cut \ufffd short",
		strings.Repeat("x", 999): strings.Repeat("x", 47) + "…",
		strings.Repeat("数", 999): strings.Repeat("数", 23) + "…",
	} {
		assert.Equal(t, want, oneLine(title))
	}
	assert.Less(t, len(oneLine("a"+strings.Repeat("\u0301", 100_000))), 1000)
}

func TestEachSystemsSpecialCharactersAreDisarmed(t *testing.T) {
	assert.Equal(t, "R&&D", ForWindowsMenu("R&D"))
	assert.Equal(t, "&lt;b&gt;R&amp;D", ForMarkup("<b>R&D"))
	assert.NotContains(t, ForWindowsToast("]]]]>><image/>"), "]]>")
}
