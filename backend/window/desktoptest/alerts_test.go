//go:build desktoptest && linux

package desktoptest

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"dsh-keeper/backend/internal/capability/connection"
	"dsh-keeper/backend/internal/capability/overview"
	"dsh-keeper/backend/internal/testkit/dshtest"
	"dsh-keeper/backend/keeper"
)

// recordPrograms stands in for the sound player and the browser, and gives what reads their arguments so far.
func (s *session) recordPrograms() (calls func(program string) string) {
	folder := filepath.Join(s.user, "programs")
	require.NoError(s.t, os.Mkdir(folder, 0o700))
	for _, program := range []string{"pw-play", "xdg-open"} {
		require.NoError(s.t, os.WriteFile(filepath.Join(folder, program), []byte("#!/bin/sh\necho \"$1\" >> \"$0.calls\"\n"), 0o700))
	}
	s.env = append(s.env, "PATH="+folder+":"+os.Getenv("PATH"))
	return func(program string) string {
		text, _ := os.ReadFile(filepath.Join(folder, program+".calls"))
		return string(text)
	}
}

// One DSH and one Keeper serve both halves, since each is slow to start.
func TestAHiddenKeeperShowsAllFiveAlertsFromLogsAndFromTheBridge(t *testing.T) {
	s := newSession(t)
	page, tray, dunst, calls := s.newPage(), s.newTrayHost(), s.newDunst(), s.recordPrograms()
	home, project := t.TempDir(), filepath.Join(t.TempDir(), "garden")
	require.NoError(t, os.Mkdir(project, 0o700))
	dsh := dshtest.Start(t, home)
	answers, workspace := dsh.OpenPage(), dsh.CreateWorkspace(project)
	service, err := keeper.Open(home)
	require.NoError(t, err)
	t.Cleanup(func() { _ = service.Close() })
	require.NoError(t, service.Settings.Set(t.Context(), "checkAlerts", "false"))
	s.launch("--hidden", "--home", home)

	waitsFor := func(line string) {
		t.Helper()
		tray.waitForLine(line)
		tray.waitForIcon("waiting")
		dunst.waitForCount(1)
	}
	endsWith := func(line string) (texts string) {
		t.Helper()
		tray.waitForLine(line)
		tray.waitForIcon("app")
		s.waitFor(line+" in dunst", func() bool {
			texts = strings.Join(dunst.dismissAll(), "\n\n") + "\n"
			return strings.Contains(texts, line)
		})
		return texts
	}
	play := func(title string, whileApprovalWaits func(id string)) {
		id := dsh.CreateSession(dshtest.NewSession{WorkspaceID: workspace})
		dsh.Model().Next(dshtest.Approval("true"), dshtest.Question("Which shelf?", "Top", "Bottom"))
		dsh.Prompt(id, title)
		waitsFor("Needs approval: " + title)
		whileApprovalWaits(id)
		answers.Reject(id)
		// One notification at a time shows that the wait before it was taken down.
		waitsFor("Needs an answer: " + title)
		answers.Answer(id)
		texts := endsWith("Finished: " + title)

		dsh.EnterPlanMode(id)
		dsh.Model().Next(dshtest.PlanReview("Shelves first"), dshtest.Failure("out of <tea>"))
		dsh.Prompt(id, "Plan it")
		waitsFor("Plan to review: " + title)
		answers.Answer(id)
		texts += endsWith("Failed: " + title)

		assert.Contains(t, texts, "DSH Keeper\nNeeds approval: "+title+"\nbash: true\nReason: The test wants an approval request.\nWorkspace: garden\n")
		for kind, asked := range map[string]string{
			"Needs an answer": "\nQuestion: Which shelf?\nOptions: Top / Bottom", "Plan to review": "\nPlan: Shelves first", "Finished": "",
		} {
			assert.Contains(t, texts, kind+": "+title+asked+"\nWorkspace: garden")
		}
		assert.Regexp(t, "Failed: "+title+"\nWorkspace: garden\n.*out of &lt;tea&gt;", texts)
	}

	play("Tidy the shed", func(string) {
		assert.Empty(t, s.windows(), "--hidden")
		tray.click("Needs approval")
		s.waitForWindow()
		page.find(roleButton, "^Needs approval.*Tidy the shed")
		page.waitForHeading("Tidy the shed")
		s.closeWindow()
	})
	assert.Contains(t, calls("pw-play"), ".wav")
	assert.Empty(t, calls("xdg-open"))

	_, err = service.Apply(t.Context(), &connection.ConnectRequest{}, nil)
	require.NoError(t, err)
	s.waitFor("the bridge", func() bool {
		_ = service.Refresh(t.Context())
		summary, _ := service.Overview.Read(t.Context())
		return summary.Host.State == overview.HostBridged
	})
	play("Mow the lawn", func(id string) {
		dunst.click()
		s.waitFor("the browser", func() bool { return calls("xdg-open") == dsh.URL()+"/#keeper-open="+id+"\n" })
		assert.Empty(t, s.windows())
	})

	// A notification's button rejects the first approval, and the tray's line stops the turn at the second.
	id := dsh.CreateSession(dshtest.NewSession{WorkspaceID: workspace})
	dsh.Model().Next(dshtest.Approval("touch first"), dshtest.Approval("touch second"))
	dsh.Prompt(id, "Rake the leaves")
	waitsFor("    bash: touch first")
	dunst.pressReject()
	waitsFor("    bash: touch second")
	// A line that has only just come to its place ends no wait.
	time.Sleep(1100 * time.Millisecond)
	tray.click("    Stop")
	dsh.WaitIdle(id)
	dunst.waitForCount(0)
	assert.NoFileExists(t, filepath.Join(project, "first"))
	assert.Empty(t, s.windows())

	tray.click("    Mow the lawn")
	s.waitForWindow()
	page.waitForHeading("Mow the lawn")
}

func TestOpenShowsAConversationAtTheFirstLaunchAndAtASecond(t *testing.T) {
	s := newSession(t)
	page, home := s.newPage(), s.sampleHome()
	_, err := home.Overview.Read(t.Context())
	require.NoError(t, err)
	latest := home.Conversations.Latest(2)

	s.open("--home", home.Home(), "--open", latest[0].ID)
	page.waitForHeading(*latest[0].Title)
	s.requireCleanExit(s.launch("--home", home.Home(), "--open", latest[1].ID))
	page.waitForHeading(*latest[1].Title)
}
