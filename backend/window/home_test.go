package window

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"dsh-keeper/backend/cli"
	"dsh-keeper/backend/tray"
)

func TestMissingHomeIsAProblemAndIsNotCreated(t *testing.T) {
	missing := filepath.Join(newUser(t), ".dsh")
	shell, screen := startShell(t, cli.Launch{})

	startup := (&Homes{shell}).Startup()
	require.NotNil(t, startup.Problem)
	assert.Equal(t, missing, startup.Home)
	_, err := (&Homes{shell}).Overview()
	assert.Equal(t, startup.Problem, err)
	assert.Len(t, screen.shownMenu().Lines, 1)

	assert.NoDirExists(t, missing)
}

func TestPickedHomeBeatsTheDefaultAndTheFlagBeatsBoth(t *testing.T) {
	standard := emptyHome(t, filepath.Join(newUser(t), ".dsh"))
	picked, flagged := emptyHome(t, t.TempDir()), emptyHome(t, t.TempDir())
	homeOf := func(launch cli.Launch) string {
		shell, _ := startShell(t, launch)
		return (&Homes{shell}).Startup().Home
	}

	shell, screen := startShell(t, cli.Launch{})
	screen.picks = picked
	startup, err := (&Homes{shell}).Pick()
	require.NoError(t, err)
	assert.True(t, startup.Picked)
	assert.Equal(t, flagged, homeOf(cli.Launch{Home: flagged}))
	assert.Equal(t, picked, homeOf(cli.Launch{}))

	_, err = (&Homes{shell}).OpenDefault()
	require.NoError(t, err)
	assert.Equal(t, standard, homeOf(cli.Launch{}))
}

func TestLeavingTheSampleGoesBackToTheHomeBeforeIt(t *testing.T) {
	missing, named, picked := filepath.Join(newUser(t), ".dsh"), emptyHome(t, t.TempDir()), emptyHome(t, t.TempDir())
	leave := func(launch cli.Launch) Startup {
		shell, _ := startShell(t, launch)
		if !launch.Demo {
			_, err := (&Homes{shell}).OpenSample()
			require.NoError(t, err)
		}
		startup, err := (&Homes{shell}).LeaveSample()
		require.NoError(t, err)
		assert.False(t, startup.Sample)
		return startup
	}
	none := leave(cli.Launch{Demo: true})
	assert.Equal(t, missing, none.Home)
	assert.NotNil(t, none.Problem)

	NewShell().rememberHome(picked)
	assert.Equal(t, named, leave(cli.Launch{Home: named}).Home)
	require.NoError(t, os.RemoveAll(picked))
	unplugged := leave(cli.Launch{Demo: true})
	assert.Equal(t, picked, unplugged.Home, "the picked home is not forgotten")
	assert.Equal(t, "home-missing", unplugged.Problem.Code)
}

func TestReadingIsOverAtItsEndOrWithItsHome(t *testing.T) {
	newUser(t)
	shell, _ := startShell(t, cli.Launch{Home: emptyHome(t, t.TempDir())})
	homes := &Homes{shell}
	shell.current().service.Catalog.Progress()(1, 3)
	assert.Equal(t, &Progress{Work: "reading", Done: 1, Total: 3}, homes.Reading())
	shell.current().service.Catalog.Progress()(3, 3)
	assert.Nil(t, homes.Reading())

	shell.current().reading.Store(&tray.Progress{Done: 1, Total: 3})
	_, err := homes.OpenDefault()
	require.NoError(t, err)
	assert.Nil(t, homes.Reading(), "that was the other home's")
}

func TestPickingNothingOrTheWrongFolderKeepsTheOpenHome(t *testing.T) {
	newUser(t)
	open := emptyHome(t, t.TempDir())
	shell, screen := startShell(t, cli.Launch{Home: open})

	_, err := (&Homes{shell}).Pick()
	require.NoError(t, err)
	screen.picks = t.TempDir()
	_, err = (&Homes{shell}).Pick()
	assert.Equal(t, "window-not-a-home", codeOf(err))
	assert.Equal(t, open, (&Homes{shell}).Startup().Home)

	hidden := emptyHome(t, filepath.Join(screen.picks, ".dsh"))
	startup, err := (&Homes{shell}).Pick()
	require.NoError(t, err)
	assert.Equal(t, hidden, startup.Home, "the folder above a home stands for it")
}

func TestRevealStaysInsideTheHome(t *testing.T) {
	outside := newUser(t)
	home := emptyHome(t, t.TempDir())
	shell, screen := startShell(t, cli.Launch{Home: home})

	require.NoError(t, (&Desktop{shell}).Reveal(home))
	require.NoError(t, (&Desktop{shell}).Reveal(filepath.Join(home, "sessions")))
	for _, path := range []string{outside, home + "/sessions/../..", "sessions", ""} {
		assert.Equal(t, "path-outside", codeOf((&Desktop{shell}).Reveal(path)), path)
	}
	assert.Equal(t, "file-missing", codeOf((&Desktop{shell}).Reveal(filepath.Join(home, "gone"))))
	// Windows lets only some users make links.
	if link := filepath.Join(home, "link"); os.Symlink(outside, link) == nil {
		assert.Equal(t, "path-is-link", codeOf((&Desktop{shell}).Reveal(link)))
	}
	assert.Equal(t, []string{home, filepath.Join(home, "sessions")}, screen.revealed)
}

func TestWebAndMailLinksOpenAsTheyAreAndNoOthers(t *testing.T) {
	newUser(t)
	shell, screen := startShell(t, cli.Launch{})
	links := []string{"https://en.wikipedia.org/wiki/Go_(game)", "HTTP://example.org/~ann/a;b!$*?q=茶#top", "mailto:ann@example.org?subject=(tea)"}
	for _, link := range append(links, `https://example.org/?a" --flag`) {
		require.NoError(t, (&Desktop{shell}).OpenLink(link))
	}
	for _, link := range []string{"file:///etc/hosts", "javascript:alert(1)", "ms-settings:", "https:", "--help", "", "https://a/\n"} {
		assert.Equal(t, "window-link-refused", codeOf((&Desktop{shell}).OpenLink(link)), link)
	}
	assert.Equal(t, append(links, "https://example.org/?a%22%20--flag"), screen.opened)

	screen.failure = os.ErrNotExist
	assert.Equal(t, "window-link-not-opened", codeOf((&Desktop{shell}).OpenLink(links[0])))
}
