package lease_test

import (
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"dsh-keeper/backend/internal/dsh/lease"
	"dsh-keeper/backend/internal/testkit/dshtest"
)

func sessionDir(t testing.TB, home, project, id string) string {
	dir := filepath.Join(home, "sessions", project, id)
	require.NoError(t, os.MkdirAll(dir, 0o700))
	return dir
}

func TestAnotherProcessKeepsTheLeaseUntilItDies(t *testing.T) {
	home := t.TempDir()
	busy := sessionDir(t, home, "--a--", "one")
	namesake := sessionDir(t, home, "--b--", "one")
	released := sessionDir(t, home, "--a--", "two")
	dirs := []string{released, busy, namesake}
	dshtest.HoldLease(t, released)()
	dshtest.HoldLease(t, namesake)()
	kill := dshtest.HoldLease(t, busy)

	assert.Equal(t, map[string]bool{busy: true}, lease.Held(dirs))
	_, err := lease.Take(busy)
	require.ErrorIs(t, err, lease.ErrHeld)
	assert.Equal(t, map[string]bool{busy: true}, lease.Held(dirs), "a refused Take changes nothing")

	kill()
	assert.Empty(t, lease.Held(dirs))
	release, err := lease.Take(busy)
	require.NoError(t, err)
	release()
}

func TestOurOwnLeaseExcludesButIsNotReported(t *testing.T) {
	dir := sessionDir(t, t.TempDir(), "--a--", "one")
	release, err := lease.Take(dir)
	require.NoError(t, err)
	assert.Empty(t, lease.Held([]string{dir}))
	_, err = lease.Take(dir)
	require.ErrorIs(t, err, lease.ErrHeld)

	release()
	release()
	dshtest.HoldLease(t, dir)
	assert.True(t, lease.Held([]string{dir})[dir])
}

func TestFolderCanBeRenamedUnderTheLease(t *testing.T) {
	home := t.TempDir()
	dir := sessionDir(t, home, "--a--", "one")
	release, err := lease.Take(dir)
	require.NoError(t, err)
	defer release()
	require.NoError(t, os.Rename(dir, filepath.Join(home, "moved")))
}

func TestLookingCreatesNothing(t *testing.T) {
	home := t.TempDir()
	dshtest.HoldLease(t, sessionDir(t, home, "--a--", "one"))
	dir := sessionDir(t, home, "--b--", "one")
	assert.Empty(t, lease.Held([]string{dir, filepath.Join(home, "absent")}))
	assert.Empty(t, lease.Held(nil))
	entries, err := os.ReadDir(dir)
	require.NoError(t, err)
	assert.Empty(t, entries)
}

func TestMissingFolderIsNamedAndNotMade(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "absent")
	_, err := lease.Take(dir)
	require.ErrorIs(t, err, fs.ErrNotExist)
	require.ErrorContains(t, err, dir)
	assert.NoDirExists(t, dir)
}

func BenchmarkHeldAmong20000(b *testing.B) {
	home := b.TempDir()
	dirs := make([]string, 20_000)
	for i := range dirs {
		dirs[i] = sessionDir(b, home, "--a--", strconv.Itoa(i))
	}
	dshtest.HoldLease(b, dirs[7])
	for b.Loop() {
		require.Len(b, lease.Held(dirs), 1)
	}
}
