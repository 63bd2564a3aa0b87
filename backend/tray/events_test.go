package tray

import (
	"reflect"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"dsh-keeper/backend/cli"
	"dsh-keeper/backend/internal/capability/alerts"
	"dsh-keeper/backend/internal/capability/conversations"
	"dsh-keeper/backend/internal/system/chime"
	"dsh-keeper/backend/keeper"
)

type fakeDesktop struct {
	mutex sync.Mutex
	menu  Menu
	// notifications has those that are on the screen, by key.
	notifications map[string]Notification
	sounds        []chime.Kind
}

func (f *fakeDesktop) locked(use func()) error {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	use()
	return nil
}

func (f *fakeDesktop) HasIcon() bool        { return true }
func (f *fakeDesktop) OpenURL(string) error { return nil }
func (f *fakeDesktop) ShowMenu(menu Menu)   { _ = f.locked(func() { f.menu = menu }) }
func (f *fakeDesktop) Withdraw(key string)  { _ = f.locked(func() { delete(f.notifications, key) }) }

func (f *fakeDesktop) Play(kind chime.Kind) error {
	return f.locked(func() { f.sounds = append(f.sounds, kind) })
}

func (f *fakeDesktop) Notify(shown Notification) error {
	return f.locked(func() { f.notifications[shown.Key] = shown })
}

func (f *fakeDesktop) lines() (lines []Line) {
	_ = f.locked(func() { lines = f.menu.Lines })
	return lines
}

func startOnSample(t *testing.T) (*Tray, *fakeDesktop) {
	for _, name := range []string{"HOME", "USERPROFILE", "AppData", "XDG_CONFIG_HOME"} {
		t.Setenv(name, t.TempDir())
	}
	tray, desktop := New(), &fakeDesktop{notifications: map[string]Notification{}}
	tray.preferences.Language = english
	tray.Start(cli.Launch{Demo: true, Hidden: true}, desktop, nil)
	t.Cleanup(tray.Quit)
	return tray, desktop
}

func hear(tray *Tray, kind, root string) {
	tray.handle(tray.current(), keeper.Event{Kind: keeper.EventAlert, Alert: alerts.Alert{Kind: kind, Root: root, Key: root}})
}

func TestMuteSilencesTheSoundAlone(t *testing.T) {
	tray, desktop := startOnSample(t)
	hear(tray, alerts.Approval, "a")
	hear(tray, alerts.Finished, "b")
	require.NoError(t, tray.current().service.Settings.Set(t.Context(), "alertSound", "false"))
	hear(tray, alerts.Question, "c")
	hear(tray, alerts.Resolved, "a")
	require.NoError(t, tray.testAlert(true))

	assert.Equal(t, []chime.Kind{chime.Attention, chime.Finished}, desktop.sounds)
	tray.Quit()
	assert.NotContains(t, desktop.notifications, "a")
	assert.Equal(t, "Needs an answer: c", desktop.notifications["c"].Title)
	assert.Equal(t, "Test alert", desktop.notifications[""].Title)
}

func TestDSHsPageGetsATestAlertWithNoWindow(t *testing.T) {
	tray, desktop := startOnSample(t)
	require.NoError(t, tray.Relaunch(cli.Launch{Target: Target{TestAlert: true, FromDSH: true}}))
	assert.Nil(t, tray.Status().Show)
	tray.Quit()
	assert.Equal(t, "Test alert", desktop.notifications[""].Title)
	assert.Equal(t, []chime.Kind{chime.Attention}, desktop.sounds)
}

func TestFinishedFadesAndAnErrorStaysUntilItIsOpened(t *testing.T) {
	usual := listedFor[alerts.Finished]
	listedFor[alerts.Finished] = time.Millisecond
	t.Cleanup(func() { listedFor[alerts.Finished] = usual })
	tray, desktop := startOnSample(t)
	hear(tray, alerts.Error, "failed")
	hear(tray, alerts.Finished, "finished")
	require.Eventually(t, func() bool { return desktop.lines()[0].Label == "Failed: failed" }, time.Minute, time.Millisecond)

	assert.Len(t, tray.Status().Alerts, 1, "the window lists it too")

	// With no bridge, the conversation shows in Keeper.
	tray.Follow(desktop.lines()[0].Target)
	assert.Empty(t, tray.Status().Alerts)
	assert.Equal(t, "failed", tray.Status().Show.Conversation)
}

func TestTheTrayListsTheLatestConversationsThatAreNotArchived(t *testing.T) {
	tray, desktop := startOnSample(t)
	latest, err := tray.current().service.Conversations.List(t.Context(), conversations.Filter{Active: true})
	require.NoError(t, err)
	var listed []conversations.Conversation
	for _, conversation := range latest {
		if conversation.Problem == nil {
			listed = append(listed, conversation)
		}
	}
	require.Eventually(t, func() bool { return len(desktop.lines()) > MaxLatest }, time.Minute, time.Millisecond)

	lines := desktop.lines()
	for i, line := range lines[len(lines)-5:] {
		assert.Equal(t, InKeeper(listed[i].ID), line.Target)
	}
}

func TestProgressIsThinnedButAlwaysEnds(t *testing.T) {
	var reported []int
	report := Throttled(func(done, _ int) { reported = append(reported, done) })
	for done := range 20_001 {
		report(done, 20_000)
	}
	assert.Less(t, len(reported), 100)
	assert.Equal(t, 0, reported[0])
	assert.Equal(t, 20_000, reported[len(reported)-1])
}

func TestAnUnansweredQuestionHoldsNoAlertUpAndALaterYesCounts(t *testing.T) {
	var allowed atomic.Bool
	answer, shown := make(chan bool), make(chan string, 3)
	permission := Permission{
		Check: func() (bool, error) { return allowed.Load(), nil },
		Ask:   func() (bool, error) { return <-answer, nil },
		Show: func(notification Notification) error {
			shown <- notification.Title
			return nil
		},
	}
	require.Error(t, permission.Send(Notification{Title: "first"}))
	require.Error(t, permission.Send(Notification{Title: "latest"}))
	answer <- true
	assert.Equal(t, "latest", <-shown)

	require.Error(t, permission.Send(Notification{Title: "refused"}))
	answer <- false
	allowed.Store(true)
	require.NoError(t, permission.Send(Notification{Title: "allowed in the system's settings"}))
	assert.Equal(t, "allowed in the system's settings", <-shown)
}

// Any program of the user's can make these calls. A new one must be unable to change a home before it is listed here.
func TestTheTrayAnswersNoCallThatConfirmsAChange(t *testing.T) {
	var names []string
	for method := range reflect.TypeFor[*Calls]().Methods() {
		names = append(names, method.Name)
	}
	assert.Equal(t, strings.Fields("Attach Closed Damaged Follow Index Keep Launch Leave LeaveSample Lists Next Open Peek Prefer Reread TestAlert"), names)
}
