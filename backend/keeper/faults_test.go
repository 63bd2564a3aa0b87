package keeper_test

import (
	"os"
	"path/filepath"
	"runtime"
	"sync"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"dsh-keeper/backend/internal/capability/conversations"
	"dsh-keeper/backend/internal/wording"
	"dsh-keeper/backend/keeper"
)

func TestAMissingHomeIsNamedAndNeverCreated(t *testing.T) {
	t.Parallel()
	user, err := os.UserHomeDir()
	require.NoError(t, err)
	_, err = keeper.Open("")
	assert.ErrorContains(t, err, filepath.Join(user, ".dsh"))
	assert.NoDirExists(t, filepath.Join(user, ".dsh"))

	f := open(t, talk{ID: "a"})
	require.NoError(t, os.RemoveAll(f.home.Dir))
	_, err = f.Apply(t.Context(), archive("a"), nil)
	assert.ErrorContains(t, err, f.home.Dir)
	assert.NoDirExists(t, f.home.Dir)
}

func TestABrokenFileBlocksDeletingNamesItselfAndIsLeftAlone(t *testing.T) {
	t.Parallel()
	for _, name := range []string{
		"storages/workspace.json", "storages/schedule.json", "session-tools/state.json", "keeper/marks.json", "keeper/settings.json",
		"keeper/queue.json", "keeper/journal.json", "forge",
	} {
		t.Run(name, func(t *testing.T) {
			f := open(t, talk{ID: "a"})
			path := f.home.Join(name)
			if name == "forge" {
				path = filepath.Join(f.user, "forge", "favorites.json")
			}
			const broken = "{\n  \"version\": 1,\n  \"cut"
			f.write(path, broken)
			before := f.dshFiles()

			assert.Equal(t, []string{"a"}, f.all(), "reading goes on")
			require.Len(t, f.overview().Problems, 1)
			assert.ErrorContains(t, f.overview().Problems[0], path)
			assert.Contains(t, f.failureOf(remove("a")), path)
			assert.Equal(t, before, f.dshFiles())
			assert.Equal(t, broken, f.read(path))
		})
	}
}

// failureOf gives the sentence with which a request of one item fails, as a whole or in that item.
func (f *fixture) failureOf(request asked) string {
	f.t.Helper()
	plan, err := f.Apply(f.t.Context(), request, nil)
	if err != nil {
		return wording.Of(err).Error()
	}
	require.Contains(f.t, []string{"skipped", "failed"}, plan.Items[0].Status)
	return *plan.Items[0].Reason
}

func TestADatabaseStoreBlocksChanges(t *testing.T) {
	t.Parallel()
	f := open(t, talk{ID: "a"})
	f.write(filepath.Join(f.home.Segments(), "sessions.sqlite"), "")
	assert.Contains(t, f.failureOf(remove("a")), f.home.Segments())
}

func TestAFullOrReadOnlyDiskNamesTheFileWithNothingLost(t *testing.T) {
	t.Parallel()
	if runtime.GOOS == "windows" {
		t.Skip("uses POSIX error numbers")
	}
	for cause, says := range map[error]string{syscall.ENOSPC: "disk is full", syscall.EROFS: "read-only", syscall.EACCES: "no permission"} {
		t.Run(says, func(t *testing.T) {
			f := open(t, talk{ID: "a"})
			before := f.dshFiles()
			defer f.faults.Intercept(func(_, path string) error {
				if path == f.home.Registry() {
					return cause
				}
				return nil
			})()
			for _, request := range []asked{archive("a"), remove("a")} {
				sentence := f.failureOf(request)
				assert.Contains(t, sentence, says)
				assert.Contains(t, sentence, f.home.Registry())
			}
			assert.Equal(t, before, f.dshFiles())
			assert.Empty(t, f.entries())
		})
	}
}

func TestKeepersThatChangeOneHomeAtOnceLoseNoChange(t *testing.T) {
	t.Parallel()
	f := open(t, talk{ID: "a"}, talk{ID: "b"}, talk{ID: "c"}, talk{ID: "d"})
	var all sync.WaitGroup
	for _, id := range f.all() {
		other, err := keeper.OpenFor(f.User, f.home)
		require.NoError(t, err)
		all.Go(func() {
			_, archiveErr := other.Apply(t.Context(), archive(id).typed(other), nil)
			_, starErr := other.Marks.Set(t.Context(), "favorite", []string{id})
			assert.NoError(t, archiveErr)
			assert.NoError(t, starErr)
		})
	}
	all.Wait()
	assert.Equal(t, f.all(), f.ids(conversations.Filter{Archived: true, Favorites: true}))
}

func TestTheBinCanBeEmptiedOnAFullDiskThatHoldsUpAChange(t *testing.T) {
	t.Parallel()
	f := open(t, talk{ID: "old"}, talk{ID: "a"})
	f.do(remove("old"))
	old, full := f.entries()[0].Entry, false
	restoreDisk := f.faults.Intercept(func(op, path string) error {
		if full = full || path == f.home.CacheFile(); full {
			return failures["a full disk"](op, false)
		}
		return nil
	})
	defer restoreDisk()
	f.expect(remove("a"), outcomes{"a": "failed: unfinished"})
	f.expect(asked{Action: "purge", IDs: []string{old, "a"}}, outcomes{old: "done", "a": "skipped: still-unsettled"})
	restoreDisk()
	assert.Equal(t, outcomes{"a": "done"}, f.runQueue())
	f.do(restore("a"))
}
