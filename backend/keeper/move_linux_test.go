package keeper_test

import (
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestAMoveTakesItsFilesToAnotherDrive(t *testing.T) {
	t.Parallel()
	other := "/dev/shm"
	if strings.HasPrefix(os.TempDir(), other) {
		other = "/var/tmp"
	}
	drive, err := os.MkdirTemp(other, "keeper-test-")
	if err != nil {
		t.Skip("needs a second device:", err)
	}
	defer os.RemoveAll(drive)
	f := twoWorkspaces(t, talk{ID: "a", Creates: []string{"src/made.txt"}})
	if err := os.Link(f.folder("project/src/made.txt"), filepath.Join(drive, "probe")); err == nil {
		t.Skip("needs a second device")
	} else {
		require.ErrorIs(t, err, syscall.EXDEV)
	}
	f.do(relink(f.folder("other"), drive))
	made := f.read(f.folder("project/src/made.txt"))

	f.do(withFiles(moveTo(drive, "a")))
	assert.Equal(t, made, f.read(filepath.Join(drive, "src", "made.txt")))
	assert.NoFileExists(t, f.folder("project/src/made.txt"))
	assert.Equal(t, []string{"a"}, f.registry().ByPath(drive).SessionIDs)
	f.bootsAndAgrees()
}
