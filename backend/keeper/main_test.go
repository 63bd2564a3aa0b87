package keeper_test

import (
	"os"
	"path"
	"runtime"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"dsh-keeper/backend/internal/fsx"
	"dsh-keeper/backend/internal/testkit/dshtest"
)

func TestMain(m *testing.M) { os.Exit(dshtest.RunIsolated(m)) }

// memoryFolders has a folder for each test that called inMemory, by the test's name.
var memoryFolders sync.Map

// inMemory puts the folders of a test and its subtests on Linux's file system in memory, where thousands of syncs take no time.
func inMemory(t *testing.T) {
	if runtime.GOOS != "linux" || !fsx.Exists("/dev/shm") {
		return
	}
	folder, err := os.MkdirTemp("/dev/shm", "keeper-test-")
	require.NoError(t, err)
	memoryFolders.Store(t.Name(), folder)
	t.Cleanup(func() {
		memoryFolders.Delete(t.Name())
		assert.NoError(t, os.RemoveAll(folder))
	})
}

// tempDir is t.TempDir that follows inMemory.
func tempDir(t *testing.T) string {
	for name := t.Name(); name != "."; name = path.Dir(name) {
		if parent, found := memoryFolders.Load(name); found {
			folder, err := os.MkdirTemp(parent.(string), "")
			require.NoError(t, err)
			t.Cleanup(func() { assert.NoError(t, os.RemoveAll(folder)) })
			return folder
		}
	}
	return t.TempDir()
}
