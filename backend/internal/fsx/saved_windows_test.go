package fsx

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestAReadWaitsForDSHsSaveButNotForWhatACrashLeft(t *testing.T) {
	dir := t.TempDir()
	path, temporary := filepath.Join(dir, "workspace.json"), filepath.Join(dir, ".0b5e7a52-3c1d-4e0f-9a6b-7d8c9e0f1a2b.tmp")
	require.NoError(t, os.WriteFile(path, []byte("1"), 0o600))
	require.NoError(t, os.WriteFile(temporary, []byte("2"), 0o600))
	require.NoError(t, Direct.SetTime(temporary, time.Now().Add(-time.Minute)))
	require.False(t, isSaving(dir))

	require.NoError(t, Direct.SetTime(temporary, time.Now()))
	read := make(chan int)
	go func() {
		var value int
		_, _, _ = ReadSavedJSON(path, &value)
		read <- value
	}()
	require.True(t, isSaving(dir))
	require.NoError(t, os.Rename(temporary, path))
	assert.Equal(t, 2, <-read)
}

// DSH never renames over a log. A migration publishes a new name beside it, and a torn tail is cut off in place.
func TestAnOpenLogDoesNotStopWhatDSHDoesToLogs(t *testing.T) {
	log := filepath.Join(t.TempDir(), "session.jsonl")
	require.NoError(t, os.WriteFile(log, []byte("old"), 0o600))
	reading, err := Open(log)
	require.NoError(t, err)
	defer func() { _ = reading.Close() }()
	require.NoError(t, os.WriteFile(log+".tmp", []byte("migrated"), 0o600))
	assert.NoError(t, os.Rename(log+".tmp", filepath.Join(filepath.Dir(log), "session.v4.jsonl")))
	assert.NoError(t, os.Truncate(log, 1))
	assert.NoError(t, os.Rename(log, log+".aside"))
}
