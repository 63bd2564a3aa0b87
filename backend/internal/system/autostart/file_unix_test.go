//go:build unix

package autostart

import (
	"encoding/xml"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"dsh-keeper/backend/internal/wording"
)

var awkward = []string{`/opt/my apps/R&D <"1">/keeper`, "--hidden", "100% `$HOME` a\\b\nc"}

func replacing(t *testing.T, path, old, with string) func() {
	return func() {
		text, err := os.ReadFile(path)
		require.NoError(t, err)
		require.NoError(t, os.WriteFile(path, []byte(strings.Replace(string(text), old, with, 1)), 0o600))
	}
}

func TestDesktopEntry(t *testing.T) {
	for _, line := range []string{"Hidden = true", "X-GNOME-Autostart-enabled=false"} {
		scratch := desktopEntry(t.TempDir())
		testEntry(t, scratch, replacing(t, scratch.path, "Terminal=false", line))
	}
}

func TestLaunchAgent(t *testing.T) {
	scratch := launchAgent(t.TempDir())
	testEntry(t, scratch, replacing(t, scratch.path, "<dict>", "<dict><key>Disabled</key><true/>"))
}

func TestExecIsQuotedByTheSpecification(t *testing.T) {
	scratch := desktopEntry(t.TempDir())
	require.NoError(t, scratch.write(awkward))
	text, err := os.ReadFile(scratch.path)
	require.NoError(t, err)
	assert.Contains(t, string(text), `Exec="/opt/my apps/R&D <\\"1\\">/keeper" "--hidden" "100%% \\`+"`"+`\\$HOME\\`+"`"+` a\\\\b\nc"`+"\n")

	if _, err := exec.LookPath("desktop-file-validate"); err != nil {
		t.Skip("the rest needs desktop-file-validate, from desktop-file-utils")
	}
	complaints, err := exec.Command("desktop-file-validate", scratch.path).CombinedOutput()
	assert.NoError(t, err)
	assert.Empty(t, string(complaints))
}

func TestLaunchAgentArgumentsSurviveXML(t *testing.T) {
	var plist struct {
		Arguments []string `xml:"dict>array>string"`
	}
	require.NoError(t, xml.Unmarshal(formatLaunchAgent(awkward), &plist))
	assert.Equal(t, awkward, plist.Arguments)
}

func TestTheEntryIsWhereTheSystemLooks(t *testing.T) {
	home := t.TempDir()
	t.Setenv("HOME", home)
	t.Setenv("XDG_CONFIG_HOME", filepath.Join(home, "config"))
	path := filepath.Join(home, "config", "autostart", "dsh-keeper.desktop")
	if runtime.GOOS == "darwin" {
		path = filepath.Join(home, "Library", "LaunchAgents", "app.dsh-keeper.plist")
	}
	require.NoError(t, Set(true, "/usr/bin/dsh-keeper", "--hidden"))
	assert.FileExists(t, path)
}

func TestAFailureIsAReason(t *testing.T) {
	blocked := filepath.Join(t.TempDir(), "a file")
	require.NoError(t, os.WriteFile(blocked, nil, 0o600))
	use(t, desktopEntry(blocked))
	assert.Equal(t, "autostart-not-changed", wording.Of(Set(true, "/usr/bin/dsh-keeper")).Code)
	_, err := Enabled()
	assert.Equal(t, "autostart-unreadable", wording.Of(err).Code)
}
