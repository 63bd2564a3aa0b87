//go:build desktoptest && linux

package desktoptest

import (
	"os"
	"path/filepath"
	"syscall"
	"testing"

	gopsprocess "github.com/shirou/gopsutil/v4/process"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"dsh-keeper/backend/internal/testkit/dshtest"
)

func TestAClickInDSHStartsKeeperOnItsDialogAndConfirmingLeadsBack(t *testing.T) {
	s := newSession(t)
	browser, page, _ := dshtest.StartBrowser(t), s.newPage(), s.newTrayHost()
	home, project := t.TempDir(), t.TempDir()
	s.requireCleanExit(s.launch("--home", home, "bridge", "install", "--yes"))
	dsh := dshtest.Start(t, home, s.env...)
	id := dsh.CreateSession(dshtest.NewSession{WorkspaceID: dsh.CreateWorkspace(project)})
	dsh.Say(id, "Sort the invoices")
	dsh.Model().Next(dshtest.ToolCall("write", map[string]any{"file_path": "total.txt", "content": "12"}), dshtest.Text("It is 12."))
	dsh.Say(id, "Add them up")
	inFront := func(heading string) {
		t.Helper()
		page.waitForHeading(heading)
		s.waitFor("Keeper in front", func() bool { return s.run("xdotool", "getactivewindow", "getwindowname") == "DSH Keeper" })
	}
	leaves := func() {
		t.Helper()
		s.waitFor("the window to go", func() bool { return len(s.windows()) == 0 })
	}

	browser.Do(`void await page.goto(%q)`, dsh.URL()+"/#keeper-open="+id)
	browser.Do(`expect(page.getByRole('button', {name: '1 file changed'})).toBeVisible()`)
	browser.Do(`page.locator('[data-chat-flow-kind=user]').nth(1).getByRole('button', {name: 'Undo from here'}).click()`)
	// DSH has started the tray apart from itself, and the tray the window.
	tray, err := (&gopsprocess.Process{Pid: int32(s.windowProcess())}).Ppid()
	require.NoError(t, err)
	t.Cleanup(func() { s.end(int(tray), syscall.SIGTERM) })
	inFront("Undo from this message (turn 2)")
	page.find(roleButton, "total.txt")
	require.FileExists(t, filepath.Join(project, "total.txt"))
	page.press("^Undo$")
	leaves()
	browser.Do(`expect(page.locator('[data-chat-flow-kind=user]').nth(1)).toHaveCSS('text-decoration-line', 'line-through')`)
	left, err := os.ReadDir(project)
	require.NoError(t, err)
	assert.Empty(t, left)

	browser.Do(`[await page.getByRole('button', {name: "Keeper's actions"}).click(), await page.getByRole('menuitem', {name: 'Delete…'}).click()]`)
	inFront("Delete conversations")
	page.press("^Delete 1$")
	leaves()
	browser.Do(`expect(page.getByText('Sort the invoices')).toHaveCount(0)`)
	assert.Equal(t, "[]", browser.Do("problems"))
}
