package chime

import (
	"os"
	"path/filepath"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"dsh-keeper/backend/internal/fsx"
	"dsh-keeper/backend/internal/wording"
)

func TestPlaysOnceThroughTheFirstPlayerThatWorks(t *testing.T) {
	programs, temporary := t.TempDir(), t.TempDir()
	// The player blocks on this pipe until the test listens, so Play cannot have waited for it.
	speaker := filepath.Join(programs, "speaker")
	require.NoError(t, syscall.Mkfifo(speaker, 0o600))
	for name, script := range map[string]string{
		"pw-play": "exit 1", "paplay": `exec /bin/cat "$1" >"$PATH/speaker"`, "aplay": `: >"$PATH/played twice"`,
	} {
		require.NoError(t, os.WriteFile(filepath.Join(programs, name), []byte("#!/bin/sh\n"+script+"\n"), 0o700))
	}
	t.Setenv("PATH", programs)
	t.Setenv("TMPDIR", temporary)

	for _, kind := range []Kind{Attention, Finished} {
		require.NoError(t, Play(kind))
		require.NoError(t, Play(kind))
		heard, err := os.ReadFile(speaker)
		require.NoError(t, err)
		assert.Equal(t, sounds()[kind], heard)
		require.Eventually(t, func() bool { return fsx.IsEmpty(temporary) }, time.Minute, time.Millisecond, "no file is left")
	}
	assert.NoFileExists(t, filepath.Join(programs, "played twice"))
}

func TestWithNoPlayerItSaysWhatToInstall(t *testing.T) {
	t.Setenv("PATH", t.TempDir())
	assert.Contains(t, wording.Of(Play(Attention)).In(wording.English), "Install one of: pw-play, paplay, aplay")
}
