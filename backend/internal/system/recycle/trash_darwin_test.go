package recycle

import (
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestAnotherHomeUsesItsOwnTrash(t *testing.T) {
	home, dir := t.TempDir(), t.TempDir()
	t.Setenv("HOME", home)
	for _, name := range []string{"entry", "entry 2"} {
		require.NoError(t, Send(makeEntry(t, dir, "entry"), ""))
		assertWhole(t, filepath.Join(home, ".Trash", name))
	}
}
