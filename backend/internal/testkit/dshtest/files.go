package dshtest

import (
	"crypto/sha256"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"
)

// IsolateUser gives the test an empty user folder, with its own Trash, settings and forge favourites, and returns it.
func IsolateUser(t testing.TB) string {
	user := t.TempDir()
	isolate(user, t.Setenv)
	return user
}

// RunIsolated is IsolateUser for a whole process, whose tests may then run in parallel. TestMain calls it.
func RunIsolated(m *testing.M) int {
	user, err := os.MkdirTemp("", "keeper-test-user-")
	if err != nil {
		panic(err)
	}
	defer func() { _ = os.RemoveAll(user) }()
	isolate(user, func(name, value string) { _ = os.Setenv(name, value) })
	return m.Run()
}

func isolate(user string, set func(name, value string)) {
	for name, value := range map[string]string{
		"HOME": user, "USERPROFILE": user, "DSH_HOME": "", "DSH_AFF_STATE_ROOT": filepath.Join(user, "forge"),
		"XDG_DATA_HOME": filepath.Join(user, "data"), "XDG_CONFIG_HOME": filepath.Join(user, "config"), "AppData": user,
	} {
		set(name, value)
	}
}

// Checksums gives a hash for each file below root, by its path there with forward slashes. A missing root has none.
func Checksums(t testing.TB, root string) map[string]string {
	t.Helper()
	sums := map[string]string{}
	if _, err := os.Stat(root); err != nil {
		return sums
	}
	folder := os.DirFS(root)
	require.NoError(t, fs.WalkDir(folder, ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.Type().IsRegular() {
			return err
		}
		data, err := fs.ReadFile(folder, path)
		sums[path] = fmt.Sprintf("%x", sha256.Sum256(data))
		return err
	}))
	return sums
}

// CopyShared copies a folder of Shared to a temporary one, and returns that.
func CopyShared(t testing.TB, rel string) string {
	t.Helper()
	copied := filepath.Join(t.TempDir(), filepath.Base(rel))
	require.NoError(t, os.CopyFS(copied, os.DirFS(Shared(t, rel))))
	return copied
}
