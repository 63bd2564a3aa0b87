package fsx_test

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"dsh-keeper/backend/internal/fsx"
)

func TestOnlyTheLaterNamesOfOneFileAreRepeats(t *testing.T) {
	dir := t.TempDir()
	at := func(name string) string { return filepath.Join(dir, name) }
	for _, name := range []string{"a", "twin", "x"} {
		require.NoError(t, os.WriteFile(at(name), []byte("same"), 0o600))
		require.NoError(t, os.Chtimes(at(name), time.Time{}, time.Unix(1e9, 0)))
	}
	for name, of := range map[string]string{"b": "a", "c": "a", "y": "x"} {
		require.NoError(t, os.Link(at(of), at(name)))
	}
	var links fsx.HardLinks
	entries, err := os.ReadDir(dir)
	require.NoError(t, err)
	for _, entry := range entries {
		info, err := entry.Info()
		require.NoError(t, err)
		links.Add(at(entry.Name()), info)
	}
	repeats, err := links.Repeats(t.Context())
	require.NoError(t, err)
	assert.Equal(t, map[string]int64{at("b"): 4, at("c"): 4, at("y"): 4}, repeats)
}
