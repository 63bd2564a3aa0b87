//go:build unix

package keeper_test

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func chmodTree(t *testing.T, root string, mode fs.FileMode) {
	require.NoError(t, filepath.WalkDir(root, func(path string, _ fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		return os.Chmod(path, mode)
	}))
}

// This one runs alone, because the user id belongs to the whole process.
func TestAReadOnlyHomeListsAndSaysWhatItCannotWrite(t *testing.T) {
	f := open(t, talk{ID: "a"})
	before, temporary := f.dshFiles(), filepath.Dir(f.user)
	chmodTree(t, temporary, 0o555)
	defer chmodTree(t, temporary, 0o700)
	// Root may write anywhere.
	if os.Geteuid() == 0 {
		const nobody = 65534
		require.NoError(t, syscall.Seteuid(nobody))
		defer func() { require.NoError(t, syscall.Seteuid(0)) }()
	}

	assert.Equal(t, []string{"a"}, f.all())
	assert.Equal(t, "planned", f.preview(remove("a")).Items[0].Status)
	assert.Contains(t, f.failureOf(remove("a")), "no permission for "+f.home.Keeper())
	assert.Equal(t, before, f.dshFiles())
}

func TestAMarkThatCannotBeReadStillProtects(t *testing.T) {
	t.Parallel()
	f := open(t, talk{ID: "parent"}, talk{ID: "star", Owner: "parent", Favorite: true})
	log := f.row("star").Log
	// A link to itself cannot be opened, even by root.
	require.NoError(t, errors.Join(os.Remove(log), os.Symlink(log, log)))
	f.expect(remove("parent"), outcomes{"parent": "skipped: kin-unknown"})

	f = open(t, talk{ID: "a"})
	favorites := filepath.Join(f.user, "forge", "favorites.json")
	require.NoError(t, errors.Join(os.Mkdir(filepath.Dir(favorites), 0o700), os.Symlink("unplugged", favorites)))
	assert.Contains(t, f.failureOf(remove("a")), favorites)
}
