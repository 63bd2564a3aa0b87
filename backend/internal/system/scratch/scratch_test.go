package scratch

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"dsh-keeper/backend/internal/fsx"
)

func TestACopyKeepsItsLinksAndItsRemovalFollowsNone(t *testing.T) {
	from, outside := t.TempDir(), t.TempDir()
	for _, path := range []string{filepath.Join(from, "a", "kept"), filepath.Join(from, "skipped"), filepath.Join(outside, "theirs")} {
		require.NoError(t, Write(path, []byte("text")))
	}
	if err := linkFolder(outside, filepath.Join(from, "link")); err != nil || !fsx.IsLink(filepath.Join(from, "link")) {
		t.Skip("this system makes no links to folders: ", err)
	}
	folder, err := New()
	require.NoError(t, err)
	require.NoError(t, Copy(t.Context(), from, folder.Join("copy"), func(copied string) bool { return filepath.Base(copied) == "skipped" },
		func(target string) (string, error) { return target, nil }))
	for _, name := range []string{"a/kept", "link/theirs"} {
		text, err := os.ReadFile(folder.Join("copy", name))
		require.NoError(t, err)
		assert.Equal(t, "text", string(text))
	}
	assert.NoFileExists(t, folder.Join("copy", "skipped"))
	require.NoError(t, folder.Remove())
	assert.NoDirExists(t, string(folder))
	assert.FileExists(t, filepath.Join(outside, "theirs"))
}
