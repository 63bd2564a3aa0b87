//go:build unix

package lease_test

import (
	"os"
	"path/filepath"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"dsh-keeper/backend/internal/dsh/lease"
	"dsh-keeper/backend/internal/testkit/dshtest"
)

func TestLeaseIsAFlockOnSessionLock(t *testing.T) {
	dir := t.TempDir()
	release, err := lease.Take(dir)
	require.NoError(t, err)
	file, err := os.Open(filepath.Join(dir, "session.lock"))
	require.NoError(t, err)
	defer file.Close()
	lockAsDSH := func() error { return syscall.Flock(int(file.Fd()), syscall.LOCK_EX|syscall.LOCK_NB) }

	require.ErrorIs(t, lockAsDSH(), syscall.EWOULDBLOCK)
	release()
	require.NoError(t, lockAsDSH())
	_, err = lease.Take(dir)
	require.ErrorIs(t, err, lease.ErrHeld)
}

func TestHeldSeesThroughALinkedHome(t *testing.T) {
	home, link := t.TempDir(), filepath.Join(t.TempDir(), "link")
	require.NoError(t, os.Symlink(home, link))
	dshtest.HoldLease(t, sessionDir(t, home, "--a--", "one"))
	dir := sessionDir(t, link, "--a--", "one")
	assert.True(t, lease.Held([]string{dir})[dir])
}

func TestLinkedLockFileIsNotFollowed(t *testing.T) {
	dir, elsewhere := t.TempDir(), filepath.Join(t.TempDir(), "file")
	require.NoError(t, os.Symlink(elsewhere, filepath.Join(dir, "session.lock")))
	_, err := lease.Take(dir)
	require.ErrorContains(t, err, "session.lock")
	assert.NoFileExists(t, elsewhere)
}
