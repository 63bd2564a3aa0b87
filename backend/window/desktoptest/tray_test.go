//go:build desktoptest && linux

package desktoptest

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const findingsPanel = "Cache & ungrouped"

func TestClosedWindowLeavesATrayWhoseCountsOpenTheirPanel(t *testing.T) {
	s := newSession(t)
	page, tray, home := s.newPage(), s.newTrayHost(), s.sampleHome()
	findings, err := home.Doctor.Check(t.Context())
	require.NoError(t, err)
	ungrouped := 0
	for _, finding := range findings {
		if finding.Kind == "ungrouped" {
			ungrouped++
		}
	}
	app := s.open("--home", home.Home())
	page.waitForHeading("Quick start")
	tray.waitForLine("Ghost cache records: ")
	labels, _ := tray.menu()
	assert.Equal(t, "Open DSH Keeper", labels[0])
	assert.Contains(t, labels, fmt.Sprint("Ungrouped conversations: ", ungrouped))
	assert.Equal(t, "Quit", labels[len(labels)-1])

	s.closeWindow()
	tray.click("Open")
	s.waitForWindow()

	s.closeWindow()
	tray.click("Ungrouped conversations")
	s.waitForWindow()
	page.waitForHeading(findingsPanel)

	tray.click("Quit")
	s.requireCleanExit(app)
}

func TestCheckWarnsOnceAndAClickOnTheNotificationShowsThePanel(t *testing.T) {
	s := newSession(t)
	page, tray, dunst := s.newPage(), s.newTrayHost(), s.newDunst()
	s.open("--demo")
	dunst.waitForNotification()
	tray.waitForIcon("warning")
	s.closeWindow()

	dunst.click()
	s.waitForWindow()
	page.waitForHeading(findingsPanel)
	tray.waitForIcon("app")

	texts := dunst.dismissAll()
	require.Len(t, texts, 1)
	assert.Regexp(t, `^DSH Keeper\nThe check found(?s:.*)Ungrouped conversations: \d`, texts[0])
}

func TestDismissingAChineseNotificationLeavesTheWindowClosed(t *testing.T) {
	s := newSession(t)
	s.env = append(s.env, "LANGUAGE=zh_CN")
	tray, dunst := s.newTrayHost(), s.newDunst()
	s.open("--demo")
	tray.waitForLine("未分组对话：")
	dunst.waitForNotification()
	s.closeWindow()

	assert.Contains(t, dunst.dismissAll()[0], "检查发现")
	assert.Never(t, func() bool { return len(s.windows()) > 0 }, 2*time.Second, 200*time.Millisecond)
}

func TestSwitchedOffAlertsLeaveTheTrayQuiet(t *testing.T) {
	s := newSession(t)
	tray, dunst, home := s.newTrayHost(), s.newDunst(), s.sampleHome()
	require.NoError(t, home.Settings.Set(t.Context(), "checkAlerts", "false"))
	s.open("--home", home.Home())

	tray.waitForLine("Ungrouped conversations: ")
	assert.Never(t, func() bool { return dunst.displayed() > 0 }, time.Second, 200*time.Millisecond)
	tray.waitForIcon("app")
}
