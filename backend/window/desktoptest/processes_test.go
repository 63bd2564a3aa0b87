//go:build desktoptest && linux

package desktoptest

import (
	"debug/elf"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/godbus/dbus/v5"
	gopsnet "github.com/shirou/gopsutil/v4/net"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func (s *session) windowProcess() int {
	s.waitForWindow()
	pid, err := strconv.Atoi(s.run("xdotool", "getwindowpid", s.windows()[0]))
	require.NoError(s.t, err)
	return pid
}

func (s *session) end(pid int, signal syscall.Signal) {
	require.NoError(s.t, syscall.Kill(pid, signal))
	s.waitFor("the process to end", func() bool {
		state, err := os.ReadFile("/proc/" + strconv.Itoa(pid) + "/stat")
		return err != nil || strings.Contains(string(state), ") Z ")
	})
}

func TestTheCommandsAndTheTrayLoadNoLibrary(t *testing.T) {
	program, err := elf.Open(os.Getenv("KEEPER_APP_BINARY"))
	require.NoError(t, err)
	defer program.Close()
	libraries, err := program.ImportedLibraries()
	require.NoError(t, err)
	assert.Empty(t, libraries)
}

func TestEitherProcessOutlivesTheOtherAndTheWindowComesBackAsItWas(t *testing.T) {
	s := newSession(t)
	page, tray, dunst, home := s.newPage(), s.newTrayHost(), s.newDunst(), s.sampleHome()
	require.NoError(t, home.Settings.Set(t.Context(), "checkAlerts", "false"))
	_, err := home.Overview.Read(t.Context())
	require.NoError(t, err)
	latest := home.Conversations.Latest(1)[0]
	app := s.open("--home", home.Home(), "--open", latest.ID)
	page.waitForHeading(*latest.Title)
	log, err := os.ReadFile(filepath.Join(s.user, "config", "dsh-keeper", "logs", "keeper.log"))
	require.NoError(t, err)
	assert.Contains(t, string(log), "first lists", "the page reaches the shell's own address")
	window := s.windowProcess()
	for _, pid := range []int{app.Process.Pid, window} {
		sockets, err := gopsnet.ConnectionsPid("inet", int32(pid))
		require.NoError(t, err)
		assert.Empty(t, sockets)
	}

	s.run("xdotool", "windowsize", "--sync", s.windows()[0], "1000", "620")
	s.run("xdotool", "windowmove", "--sync", s.windows()[0], "23", "41")
	geometry := func() string {
		_, after, _ := strings.Cut(s.run("xdotool", "getwindowgeometry", s.windows()[0]), "Position")
		return after
	}
	left := geometry()
	s.closeWindow()
	// This is what the window does by itself a minute later.
	s.end(window, syscall.SIGTERM)
	tray.click("Open")
	window = s.windowProcess()
	page.waitForHeading(*latest.Title)
	assert.Contains(t, left, "1000x620")
	assert.Equal(t, left, geometry())
	assert.Zero(t, dunst.displayed())

	s.end(window, syscall.SIGKILL)
	dunst.waitForNotification()
	dunst.click()
	assert.Contains(t, dunst.dismissAll()[0], "closed unexpectedly")
	window = s.windowProcess()
	page.waitForHeading(*latest.Title)

	s.end(app.Process.Pid, syscall.SIGKILL)
	page.press("^Start it again")
	tray.waitForLine("    " + *latest.Title)
	s.requireCleanExit(s.launch())
	assert.Equal(t, window, s.windowProcess(), "the new tray has taken the window over")
	tray.click("Quit")
	s.waitFor("the window to go", func() bool { return len(s.windows()) == 0 })
}

func TestALaunchGoesToAVersion1ThatStillRuns(t *testing.T) {
	s := newSession(t)
	launched := make(chan []string, 1)
	require.NoError(t, s.bus.ExportMethodTable(map[string]any{"Launch": func(args []string, _ string) *dbus.Error {
		launched <- args
		return nil
	}}, "/Instance", "app.dsh_keeper"))
	_, err := s.bus.RequestName("app.dsh_keeper", 0)
	require.NoError(t, err)
	s.requireCleanExit(s.launch("--open", "some-id"))
	assert.Equal(t, []string{"--open", "some-id"}, <-launched)
}
