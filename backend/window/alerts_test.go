package window

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"dsh-keeper/backend/internal/system/chime"
	"dsh-keeper/backend/keeper"
	"dsh-keeper/backend/tray"
)

func hear(shell *Shell, kind, root string) {
	shell.handle(shell.current(), keeper.Event{Kind: keeper.EventAlert, Alert: keeper.Alert{Kind: kind, Root: root, Key: root}})
}

func TestMuteSilencesTheSoundAlone(t *testing.T) {
	newUser(t)
	shell, screen := startShell(t, Launch{Demo: true})
	hear(shell, keeper.AlertApproval, "a")
	hear(shell, keeper.AlertFinished, "b")
	require.NoError(t, shell.SetSetting("alertSound", "false"))
	hear(shell, keeper.AlertQuestion, "c")
	hear(shell, keeper.AlertResolved, "a")
	require.NoError(t, shell.TestAlert())

	assert.Equal(t, []chime.Kind{chime.Attention, chime.Finished}, screen.sounds)
	shell.Close()
	assert.NotContains(t, screen.standing, "a")
	assert.Equal(t, "Needs an answer: c", screen.standing["c"].Title)
	assert.Equal(t, "Test alert", screen.standing[""].Title)
}

func TestFinishedFadesAndAnErrorStaysUntilItIsOpened(t *testing.T) {
	newUser(t)
	usual := fadesAfter[keeper.AlertFinished]
	fadesAfter[keeper.AlertFinished] = time.Millisecond
	t.Cleanup(func() { fadesAfter[keeper.AlertFinished] = usual })
	shell, screen := startShell(t, Launch{Demo: true})
	hear(shell, keeper.AlertError, "failed")
	hear(shell, keeper.AlertFinished, "finished")
	require.Eventually(t, func() bool { return screen.shownMenu().Lines[0].Label == "Failed: failed" }, time.Minute, time.Millisecond)

	// With no bridge, the conversation shows in Keeper.
	shell.Follow(screen.shownMenu().Lines[0].Target)
	assert.Empty(t, shell.Alerts())
	assert.Equal(t, 1, screen.raises)
	assert.Equal(t, "failed", shell.TakeConversation())
	assert.Empty(t, shell.TakeConversation())
}

func TestLaunchesHandTheirConversationOverAndAHiddenOneRaisesNothing(t *testing.T) {
	newUser(t)
	shell, screen := startShell(t, Launch{Demo: true, Hidden: true, Open: "first"})
	assert.False(t, shell.StartsHidden())
	assert.Equal(t, "first", shell.TakeConversation())

	shell.Relaunch(Launch{Hidden: true})
	assert.Zero(t, screen.raises)
	shell.Relaunch(Launch{Open: "second"})
	assert.Equal(t, "second", shell.TakeConversation())
	shell.Relaunch(Launch{Home: emptyHome(t, t.TempDir()), Open: "third"})
	assert.Equal(t, "third", shell.TakeConversation())
}

func TestTheTrayListsTheLatestConversationsThatAreNotArchived(t *testing.T) {
	newUser(t)
	shell, screen := startShell(t, Launch{Demo: true})
	latest, err := shell.current().service.Conversations(t.Context(), keeper.Filter{Active: true})
	require.NoError(t, err)
	var listed []keeper.Conversation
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
