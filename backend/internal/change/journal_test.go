package change

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"dsh-keeper/backend/internal/dsh/layout"
	"dsh-keeper/backend/internal/fsx"
)

func TestEachFrozenJournalIsWrittenAsItWasRead(t *testing.T) {
	first, _ := filepath.Glob("../../keeper/testdata/stored/v1/journal-*/home/keeper/journal.json")
	withBasis, _ := filepath.Glob("../../keeper/testdata/stored/v2/journal-*.json")
	require.Len(t, first, 6)
	require.Len(t, withBasis, 6)
	for _, path := range slices.Concat(first, withBasis) {
		frozen, err := os.ReadFile(path)
		require.NoError(t, err)
		e := &Engine{home: layout.Home{Dir: t.TempDir()}}
		require.NoError(t, fsx.Direct.WriteFile(journalPath(e.home), frozen))
		items, err := e.readJournal()
		require.NoError(t, err, path)
		require.NoError(t, writeJournal(e.home, items))
		written, err := os.ReadFile(journalPath(e.home))
		require.NoError(t, err)
		assert.Equal(t, string(frozen), string(written), path)
	}
}
