//go:build desktoptest && linux

package desktoptest

import (
	"os"
	"strings"

	"github.com/stretchr/testify/require"

	"dsh-keeper/backend/keeper"
)

// sampleHome gives a fresh home, through a service by which the test can look into it.
func (s *session) sampleHome() *keeper.Service {
	home, err := keeper.OpenSample()
	require.NoError(s.t, err)
	s.t.Cleanup(func() { _ = home.Close() })
	return home
}

func (s *session) launch(args ...string) *process {
	binary := os.Getenv("KEEPER_APP_BINARY")
	require.NotEmpty(s.t, binary, "run these tests with: go run ./build/task desktop-test")
	return s.start(s.command(append([]string{binary}, args...)...))
}

// open launches the app and waits for its window.
func (s *session) open(args ...string) *process {
	app := s.launch(args...)
	s.waitForWindow()
	return app
}

func (s *session) windows() []string {
	return strings.Fields(s.run("xdotool", "search", "--onlyvisible", "--name", "^DSH Keeper$"))
}

func (s *session) waitForWindow() {
	s.t.Helper()
	s.waitFor("one window", func() bool { return len(s.windows()) == 1 })
}

// closeWindow does it as a user would, through the window manager.
func (s *session) closeWindow() {
	s.t.Helper()
	s.run("xdotool", "windowactivate", "--sync", s.windows()[0], "key", "alt+F4")
	s.waitFor("the window to go", func() bool { return len(s.windows()) == 0 })
}

func (s *session) requireCleanExit(app *process) {
	s.t.Helper()
	require.True(s.t, app.exitsWithin(waitLimit), "the app still runs")
	require.Zero(s.t, app.ProcessState.ExitCode())
}
