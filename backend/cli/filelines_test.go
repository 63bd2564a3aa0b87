package cli

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"dsh-keeper/backend/internal/change"
	"dsh-keeper/backend/internal/wording"
)

func TestAPreviewOfTwoThousandFilesFitsAScreenAndShowsEachException(t *testing.T) {
	t.Parallel()
	item := &change.Item{ID: "a", Action: "rewind", Status: change.Planned}
	item.Remark(wording.New("checkpoint-outside"), wording.New("checkpoint-ignored", "paths", "node_modules/"))
	for i := range 2000 {
		path := filepath.FromSlash(fmt.Sprintf("/p/%s/part%d/file%d.go", []string{"gen", "src"}[i/1000], i/10, i))
		item.Files = append(item.Files, &change.File{Path: path, Status: change.Planned, Source: "checkpoint", Effect: "restore"})
	}
	item.Files[1500].Status, item.Files[1500].Why = change.Skipped, wording.New("rollback-changed")
	var out strings.Builder
	require.NoError(t, (&invocation{stdout: &out}).report(change.Plan{Items: change.Results([]*change.Item{item})}))
	shown := filepath.ToSlash(out.String())
	assert.Less(t, strings.Count(shown, "\n"), 20, shown)
	assert.Regexp(t, `planned +restore +checkpoint +/p/src/… \(999 files\)`, shown)
	assert.Regexp(t, `skipped .*/p/src/part150/file1500.go +It was changed since`, shown)
	assert.Contains(t, shown, "2000 files in all, 1 of them skipped.")
	assert.Contains(t, shown, "\nNor are folders that are ignored or could not be read: node_modules/.\n")
}

func TestCheckpointCountsFilesAndChanges(t *testing.T) {
	s, folder := newShell(t), t.TempDir()
	for _, name := range []string{"a", "b"} {
		require.NoError(t, os.WriteFile(filepath.Join(folder, name), []byte(name), 0o600))
	}
	t.Chdir(folder)
	assert.Equal(t, "[2,2]", s.json("checkpoint .", "[files,changed]").Raw)
	assert.Equal(t, "[2,0,0]", s.json("checkpoint .", "[files,changed,bytes]").Raw)
	require.NoError(t, os.WriteFile("a", []byte("c"), 0o600))
	assert.Equal(t, "[2,1]", s.json("checkpoint .", "[files,changed]").Raw)

	for path, says := range map[string]string{"missing": "missing", s.home: "DSH's home", string(filepath.Separator): "root of a drive"} {
		status, _, stderr := s.run("checkpoint " + path)
		assert.Equal(t, exitError, status)
		assert.Contains(t, stderr, says)
	}
}
