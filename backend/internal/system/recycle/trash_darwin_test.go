package recycle

import (
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"dsh-keeper/backend/internal/fsx"
)

func TestAnotherHomeUsesItsOwnTrash(t *testing.T) {
	home, dir := t.TempDir(), t.TempDir()
	t.Setenv("HOME", home)
	for _, name := range []string{"entry", "entry 2"} {
		require.NoError(t, Send(fsx.Direct, makeEntry(t, dir, "entry"), ""))
		assertWhole(t, filepath.Join(home, ".Trash", name))
	}
}
