package cli

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"dsh-keeper/backend/internal/bridge"
	"dsh-keeper/backend/internal/testkit/dshtest"
)

func TestRewindPreviewsThenActsOnce(t *testing.T) {
	s := newShell(t)
	before := dshtest.Checksums(t, s.home)
	assert.Equal(t, "planned", s.json("rewind aa2 --message message-2", "items.0.status").Str)
	assert.Equal(t, before, dshtest.Checksums(t, s.home))
	assert.Equal(t, "done", s.json("rewind aa2 --turn 1 --only --yes", "items.0.status").Str)

	status, stdout, _ := s.run("rewind aa2 --turn 1 --no-files --yes")
	assert.Equal(t, exitError, status)
	assert.Contains(t, stdout, "already forgotten")
}

func TestRewindNamesWhatIsWrongAndChangesNothing(t *testing.T) {
	s, folder := newShell(t), t.TempDir()
	small, large := filepath.Join(folder, "small"), filepath.Join(folder, "large")
	require.NoError(t, os.WriteFile(small, []byte("x"), 0o600))
	require.NoError(t, os.WriteFile(large, make([]byte, bridge.MaxAttachmentBytes+1), 0o600))
	before := dshtest.Checksums(t, filepath.Join(s.home, "sessions"))
	for _, c := range []struct {
		flags  string
		status int
		says   string
	}{
		{"", exitUsage, "[turn message]"},
		{"--turn 0", exitUsage, "counts from 1"},
		{"--turn 1 --message m", exitUsage, "[turn message]"},
		{"--turn 1 --no-files --files-only", exitUsage, "files-only"},
		{"--turn 1 --only --resend x", exitUsage, "resend"},
		{"--turn 1 --attach " + small, exitUsage, "needs --resend"},
		{"--turn 2", exitError, "no turn 2"},
		{"--message m", exitError, "no message"},
		{"--turn 1 --resend=", exitError, "empty"},
		{"--turn 1 --resend x", exitError, "connected"},
		{"--turn 1 --resend x --attach " + folder, exitError, "not a file"},
		{"--turn 1 --resend x --attach " + small + "-gone", exitError, "does not exist"},
		{"--turn 1 --resend x --attach " + large, exitError, "over 8 MB"},
		{"--turn 1 --resend x" + strings.Repeat(" --attach "+small, 11), exitError, "at most 10"},
	} {
		status, stdout, stderr := s.run("rewind aa2 --yes " + c.flags)
		assert.Equal(t, c.status, status, c.flags)
		assert.Contains(t, stdout+stderr, c.says, c.flags)
	}
	assert.Equal(t, before, dshtest.Checksums(t, filepath.Join(s.home, "sessions")))
}
