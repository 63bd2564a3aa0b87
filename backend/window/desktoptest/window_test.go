//go:build desktoptest && linux

package desktoptest

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/godbus/dbus/v5"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"
)

func archivedIn(t *testing.T, home string) (ids []string) {
	registry, err := os.ReadFile(filepath.Join(home, "storages", "workspace.json"))
	require.NoError(t, err)
	require.NoError(t, json.Unmarshal([]byte(gjson.GetBytes(registry, "global.archivedSessionIds").Raw), &ids))
	return ids
}

func TestArchivingInTheWindowChangesTheRegistryAndUndoChangesItBack(t *testing.T) {
	s := newSession(t)
	page, home := s.newPage(), s.sampleHome().Home()
	before := archivedIn(t, home)
	s.open("--home", home)
	assert.Contains(t, s.run("xdotool", "getwindowgeometry", s.windows()[0]), "1180x740")

	page.press("^Batch archive")
	page.press("^Archive [1-9]")
	s.waitFor("more archived ids", func() bool { return len(archivedIn(t, home)) > len(before) })
	page.press("^Undo")
	s.waitFor("the ids from before", func() bool { return len(archivedIn(t, home)) == len(before) })
	assert.ElementsMatch(t, before, archivedIn(t, home))
}

func TestQuittingSendsTheSnapshotsThatWaitForUndoToTheTrash(t *testing.T) {
	s := newSession(t)
	page, tray, home := s.newPage(), s.newTrayHost(), s.sampleHome().Home()
	app := s.open("--home", home)
	page.press("^Batch archive")
	page.press("^Archive [1-9]")
	page.find(roleButton, "^Undo")
	bin := filepath.Join(home, "keeper", "bin")
	waiting, err := os.ReadDir(bin)
	require.NoError(t, err)
	require.NotEmpty(t, waiting)

	tray.click("Quit")
	s.requireCleanExit(app)
	recycled, err := os.ReadDir(filepath.Join(s.user, "data", "Trash", "files"))
	require.NoError(t, err)
	assert.Len(t, recycled, len(waiting))
	assert.NoDirExists(t, filepath.Join(bin, waiting[0].Name()))
}

func TestOpenLocationSelectsTheExportInTheFileManager(t *testing.T) {
	s := newSession(t)
	const manager = "org.freedesktop.FileManager1"
	selected := make(chan []string, 1)
	require.NoError(t, s.bus.ExportMethodTable(map[string]any{"ShowItems": func(items []string, _ string) *dbus.Error {
		selected <- items
		return nil
	}}, "/org/freedesktop/FileManager1", manager))
	_, err := s.bus.RequestName(manager, 0)
	require.NoError(t, err)
	page := s.newPage()
	s.open("--demo")

	page.press("^Batch archive")
	page.find(roleButton, "^Archive [1-9]")
	page.press("^Export list")
	page.press("^Open location")
	s.waitFor("the file manager", func() bool { return len(selected) > 0 })
	assert.FileExists(t, strings.TrimPrefix((<-selected)[0], "file://"))
}

func TestWithNoHomeTheSampleIsOfferedAndNothingIsLeftBehind(t *testing.T) {
	s := newSession(t)
	page, tray := s.newPage(), s.newTrayHost()
	app := s.open()
	page.waitForHeading("No DSH home is open")
	tray.waitForLine("No DSH home is open")

	page.press("^Try the sample")
	page.press("^Leave the sample")
	page.waitForHeading("No DSH home is open")
	page.press("^Try the sample")
	page.waitForHeading("Quick start")
	page.press("^0 queued")
	page.waitForHeading("Queue")
	tray.click("Quit")
	s.requireCleanExit(app)

	assert.NoDirExists(t, filepath.Join(s.user, ".dsh"))
	left, err := os.ReadDir(filepath.Join(s.user, "tmp"))
	require.NoError(t, err)
	assert.Empty(t, left)
}

func TestAFolderChosenInTheSystemDialogBecomesTheHome(t *testing.T) {
	s := newSession(t)
	page, home := s.newPage(), filepath.Join(s.user, ".dsh")
	require.NoError(t, os.MkdirAll(filepath.Join(home, "sessions"), 0o700))
	s.open("--home", filepath.Join(s.user, "missing"))
	page.press("^Choose a folder")
	dialog := func() string {
		return s.run("xdotool", "search", "--onlyvisible", "--name", "^Choose DSH's home folder$")
	}
	s.waitFor("the dialog", func() bool { return dialog() != "" })

	// The dialog starts in the user's folder, and takes Open only once it has listed that.
	s.waitFor("the dialog to close", func() bool {
		s.run("xdotool", "key", "alt+o")
		return dialog() == ""
	})
	page.waitForHeading("Quick start")
	preferences, err := os.ReadFile(filepath.Join(s.user, "config", "dsh-keeper", "preferences.json"))
	require.NoError(t, err)
	assert.Equal(t, home, gjson.GetBytes(preferences, "home").Str)
}

func TestClosingTheWindowQuitsWhereThereIsNoTray(t *testing.T) {
	s := newSession(t)
	app := s.open("--demo")
	s.closeWindow()
	s.requireCleanExit(app)
}

func TestSignalQuitsEvenWithATray(t *testing.T) {
	s := newSession(t)
	tray := s.newTrayHost()
	app := s.open("--demo")
	tray.waitForLine("Quit")
	require.NoError(t, app.Process.Signal(syscall.SIGTERM))
	s.requireCleanExit(app)
}

func TestSecondLaunchRaisesTheFirstAndHandsItsHomeOver(t *testing.T) {
	s := newSession(t)
	page, tray := s.newPage(), s.newTrayHost()
	s.open()
	page.waitForHeading("No DSH home is open")
	tray.waitForLine("Quit")
	s.closeWindow()

	s.requireCleanExit(s.launch("%1", "-Embedding"))
	s.waitForWindow()

	s.requireCleanExit(s.launch("--home", s.sampleHome().Home()))
	page.waitForHeading("Quick start")
}

func TestWithNoDisplayTheAppPointsToTheCommands(t *testing.T) {
	s := newSession(t)
	s.env = slices.DeleteFunc(s.env, func(variable string) bool { return strings.HasPrefix(variable, "DISPLAY=") })
	output, err := s.command(os.Getenv("KEEPER_APP_BINARY")).CombinedOutput()
	require.Error(t, err)
	assert.Contains(t, string(output), "no display")
}
