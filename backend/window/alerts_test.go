package window

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"dsh-keeper/backend/cli"
	"dsh-keeper/backend/internal/capability/alerts"
	"dsh-keeper/backend/internal/capability/conversations"
	"dsh-keeper/backend/internal/system/chime"
	"dsh-keeper/backend/keeper"
	"dsh-keeper/backend/tray"
)

func hear(shell *Shell, kind, root string) {
	shell.handle(shell.current(), keeper.Event{Kind: keeper.EventAlert, Alert: alerts.Alert{Kind: kind, Root: root, Key: root}})
}

func TestMuteSilencesTheSoundAlone(t *testing.T) {
	newUser(t)
	shell, screen := startShell(t, cli.Launch{Demo: true})
	hear(shell, alerts.Approval, "a")
	hear(shell, alerts.Finished, "b")
	require.NoError(t, (&Settings{shell}).Set("alertSound", "false"))
	hear(shell, alerts.Question, "c")
	hear(shell, alerts.Resolved, "a")
	require.NoError(t, (&Alerts{shell}).Test())

	assert.Equal(t, []chime.Kind{chime.Attention, chime.Finished}, screen.sounds)
	shell.Close()
	assert.NotContains(t, screen.notifications, "a")
	assert.Equal(t, "Needs an answer: c", screen.notifications["c"].Title)
	assert.Equal(t, "Test alert", screen.notifications[""].Title)
}

func TestFinishedFadesAndAnErrorStaysUntilItIsOpened(t *testing.T) {
	newUser(t)
	usual := listedFor[alerts.Finished]
	listedFor[alerts.Finished] = time.Millisecond
	t.Cleanup(func() { listedFor[alerts.Finished] = usual })
	shell, screen := startShell(t, cli.Launch{Demo: true})
	hear(shell, alerts.Error, "failed")
	hear(shell, alerts.Finished, "finished")
	require.Eventually(t, func() bool { return screen.shownMenu().Lines[0].Label == "Failed: failed" }, time.Minute, time.Millisecond)

	// With no bridge, the conversation shows in Keeper.
	shell.Follow(screen.shownMenu().Lines[0].Target)
	assert.Empty(t, (&Alerts{shell}).List())
	assert.Equal(t, 1, screen.raises)
	assert.Equal(t, "failed", (&Alerts{shell}).TakeConversation())
	assert.Empty(t, (&Alerts{shell}).TakeConversation())
}

func TestLaunchesHandTheirConversationOverAndAHiddenOneRaisesNothing(t *testing.T) {
	newUser(t)
	shell, screen := startShell(t, cli.Launch{Demo: true, Hidden: true, Open: "first"})
	assert.False(t, shell.StartsHidden())
	assert.Equal(t, "first", (&Alerts{shell}).TakeConversation())

	shell.Relaunch(cli.Launch{Hidden: true})
	assert.Zero(t, screen.raises)
	shell.Relaunch(cli.Launch{Open: "second"})
	assert.Equal(t, "second", (&Alerts{shell}).TakeConversation())
	shell.Relaunch(cli.Launch{Home: emptyHome(t, t.TempDir()), Open: "third"})
	assert.Equal(t, "third", (&Alerts{shell}).TakeConversation())
}

func TestTheTrayListsTheLatestConversationsThatAreNotArchived(t *testing.T) {
	newUser(t)
	shell, screen := startShell(t, cli.Launch{Demo: true})
	latest, err := shell.current().service.Conversations.List(t.Context(), conversations.Filter{Active: true})
	require.NoError(t, err)
	var listed []conversations.Conversation
	for _, conversation := range latest {
		if conversation.Problem == nil {
			listed = append(listed, conversation)
		}
	}
	shell.refreshMenu(shell.current())

	lines := screen.shownMenu().Lines
	for i, line := range lines[len(lines)-5:] {
		assert.Equal(t, tray.InKeeper(listed[i].ID), line.Target)
	}
}
