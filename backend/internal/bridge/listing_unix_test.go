//go:build unix

package bridge

import (
	"os"
	"path/filepath"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"dsh-keeper/backend/internal/testkit/dshtest"
)

func TestDSHsListOutlivesAFolderThatLeavesDuringIt(t *testing.T) {
	b := startBridged(t)
	id := b.converse("listed", dshtest.Text("Done."))
	release, err := b.Hold(t.Context(), []string{id})
	require.NoError(t, err)
	defer release()
	laterProject := filepath.Join(b.home.Sessions(), "zz-emptied")
	require.NoError(t, os.Mkdir(laterProject, 0o700))

	// A pipe in place of the log stops DSH halfway through its list.
	log, aside := filepath.Join(b.home.SessionFolder(b.project, id), "session.jsonl.zstd"), b.home.Join("aside")
	require.NoError(t, os.Rename(log, aside))
	require.NoError(t, syscall.Mkfifo(log, 0o600))
	go func() {
		pipe, err := os.OpenFile(log, os.O_WRONLY, 0)
		assert.NoError(t, err)
		assert.NoError(t, os.Remove(laterProject))
		assert.NoError(t, os.Rename(aside, log))
		_ = pipe.Close()
	}()

	assert.Equal(t, map[string]string{id: "listed"}, b.titles())
	assert.NoDirExists(t, laterProject)
}
