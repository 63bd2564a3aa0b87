package snapshot

import (
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"dsh-keeper/backend/internal/fsx"
)

func TestCountTakesBothSpellingsOfTimeAndPassesOverBadLines(t *testing.T) {
	folder := t.TempDir()
	manifest := "{\"time\":1000,\"blob\":null}\r\n\n{\"time\":\"1970-01-01T00:00:02.000Z\",\"blob\":\"ab\"}\n{\"time\":9000,\"cut"
	require.NoError(t, fsx.Direct.WriteFile(filepath.Join(folder, "manifest.jsonl"), []byte(manifest)))
	require.NoError(t, fsx.Direct.WriteFile(filepath.Join(folder, "blobs", "ab"), nil))
	assert.Equal(t, Tally{Blobs: 1, Records: 2, LastAt: 2000}, Count(folder))
}
