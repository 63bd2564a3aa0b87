package window

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"dsh-keeper/backend/keeper"
)

func TestMissingHomeIsAProblemAndIsNotCreated(t *testing.T) {
	missing := filepath.Join(newUser(t), ".dsh")
	shell, screen := startShell(t, Launch{})

	startup := shell.Startup()
	require.NotNil(t, startup.Problem)
	assert.Equal(t, missing, startup.Home)
	_, err := Ask(shell, (*keeper.Service).Overview)
	assert.Equal(t, startup.Problem, err)
	assert.Len(t, screen.shownMenu().Lines, 1)

	shell.Close()
	assert.NoDirExists(t, missing)
}

func TestPickedHomeBeatsTheDefaultAndTheFlagBeatsBoth(t *testing.T) {
	standard := emptyHome(t, filepath.Join(newUser(t), ".dsh"))
	picked, flagged := emptyHome(t, t.TempDir()), emptyHome(t, t.TempDir())
	homeOf := func(launch Launch) string {
		shell, _ := startShell(t, launch)
		return shell.Startup().Home
	}

	shell, screen := startShell(t, Launch{})
	screen.picks = picked
	startup, err := shell.PickHome()
	require.NoError(t, err)
	assert.True(t, startup.Picked)
	assert.Equal(t, flagged, homeOf(Launch{Home: flagged}))
	assert.Equal(t, picked, homeOf(Launch{}))

	_, err = shell.OpenDefaultHome()
	require.NoError(t, err)
	assert.Equal(t, standard, homeOf(Launch{}))
}

func TestPickingNothingOrTheWrongFolderKeepsTheOpenHome(t *testing.T) {
	newUser(t)
	open := emptyHome(t, t.TempDir())
	shell, screen := startShell(t, Launch{Home: open})

	_, err := shell.PickHome()
	require.NoError(t, err)
	screen.picks = t.TempDir()
	_, err = shell.PickHome()
	assert.Equal(t, "window-not-a-home", codeOf(err))
	assert.Equal(t, open, shell.Startup().Home)

	hidden := emptyHome(t, filepath.Join(screen.picks, ".dsh"))
	startup, err := shell.PickHome()
	require.NoError(t, err)
	assert.Equal(t, hidden, startup.Home, "the folder above a home stands for it")
}

func TestSecondLaunchSwitchesOnlyWhenItNamesAnotherHome(t *testing.T) {
	newUser(t)
	shell, screen := startShell(t, Launch{Demo: true})
	sample := shell.Startup()
	require.True(t, sample.Sample)

	for _, same := range []Launch{{}, {Demo: true}, {Home: sample.Home}} {
		shell.Relaunch(same)
	}
	assert.Zero(t, screen.reloads)

	other := emptyHome(t, t.TempDir())
	shell.Relaunch(Launch{Home: other})
	assert.Equal(t, other, shell.Startup().Home)
	assert.Equal(t, 1, screen.reloads)
	assert.NoDirExists(t, sample.Home)
}

func TestRevealStaysInsideTheHome(t *testing.T) {
	outside := newUser(t)
	home := emptyHome(t, t.TempDir())
	shell, screen := startShell(t, Launch{Home: home})

	require.NoError(t, shell.Reveal(home))
	require.NoError(t, shell.Reveal(filepath.Join(home, "sessions")))
	for _, path := range []string{outside, home + "/sessions/../..", "sessions", ""} {
		assert.Equal(t, "path-outside", codeOf(shell.Reveal(path)), path)
	}
	assert.Equal(t, "file-missing", codeOf(shell.Reveal(filepath.Join(home, "gone"))))
	// Windows lets only some users make links.
	if link := filepath.Join(home, "link"); os.Symlink(outside, link) == nil {
		assert.Equal(t, "path-is-link", codeOf(shell.Reveal(link)))
	}
	assert.Equal(t, []string{home, filepath.Join(home, "sessions")}, screen.revealed)
}
