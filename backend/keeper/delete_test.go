package keeper_test

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"dsh-keeper/backend/internal/capability/sample"
	"dsh-keeper/backend/internal/testkit/dshtest"
	"dsh-keeper/backend/keeper"
)

func TestDeleteTakesSubagentsRecordsAndRegistryEntriesAndRestoreReturnsThem(t *testing.T) {
	t.Parallel()
	for _, cacheFolder := range []bool{false, true} {
		t.Run(fmt.Sprint("cache folder: ", cacheFolder), func(t *testing.T) {
			f := openSpec(t, sample.Spec{CacheFolder: cacheFolder, Conversations: []talk{
				{ID: "first"}, {ID: "doomed", Title: "Secret", Archived: true, Snapshots: 1}, {ID: "fork", ForkOf: "doomed"},
				{ID: "doomed-sub", Owner: "doomed"}, {ID: "doomed-sub-sub", Owner: "doomed-sub"},
			}})
			logs, frees := f.logs(), f.row("doomed").FreesBytes
			item := f.do(remove("doomed")).Items[0]
			assert.Equal(t, 2, item.Subagents)
			assert.Equal(t, frees, item.Bytes)
			assert.Equal(t, []string{"first", "fork"}, f.all())
			for path := range dshtest.Checksums(t, f.home.Storages()) {
				assert.NotRegexp(t, "doomed|Secret", path+f.read(filepath.Join(f.home.Storages(), path)))
			}
			assert.Empty(t, f.findings())

			f.do(restore("doomed"))
			assert.Equal(t, logs, f.logs())
			assert.Equal(t, []string{"first", "doomed", "fork"}, f.registry().Workspaces[0].SessionIDs)
			assert.Equal(t, []string{"doomed"}, f.archived())
			assert.Empty(t, f.entries())
		})
	}
}

func TestGuardsProtectInBothDirections(t *testing.T) {
	t.Parallel()
	f := openSpec(t, sample.Spec{
		Conversations: []talk{
			{ID: "star", Favorite: true}, {ID: "stars-sub", Owner: "star"}, {ID: "parent"}, {ID: "starred-sub", Owner: "parent", Favorite: true},
			{ID: "session-forge"}, {ID: "session-locked"}, {ID: "scheduled"}, {ID: "future", Format: 5}, {ID: "free"},
		},
		Files: map[string]string{
			"session-tools/state.json": `{"version":1,"locked":["session-locked"]}`,
			"storages/schedule.json":   `{"tables":{"tasks":{"t":{"status":"active","target":{"sessionId":"scheduled"},"record":{"title":"Nightly"}}}}}`,
		},
	})
	f.write(filepath.Join(f.user, "forge", "favorites.json"), `{"version":1,"favorites":{"forge":{"at":"2026-11-01T08:00:00.000Z"}}}`)
	f.expect(remove(f.all()...), outcomes{
		"star": "skipped: favorite", "stars-sub": "skipped: favorite-kin", "parent": "skipped: favorite-kin", "starred-sub": "skipped: favorite",
		"session-forge": "skipped: favorite", "session-locked": "skipped: locked", "scheduled": "skipped: scheduled",
		"future": "skipped: log-too-new", "free": "done",
	})
	assert.Len(t, f.all(), 8)
}

func TestUnstarringAForgeFavouriteLeavesTheForgesFileAlone(t *testing.T) {
	t.Parallel()
	f := open(t, talk{ID: "session-a"})
	path, text := filepath.Join(f.user, "forge", "favorites.json"), `{"version":1,"favorites":{"session-a":{"at":"2026-11-01T08:00:00.000Z"}}}`
	f.write(path, text)
	_, err := f.Marks.Set(t.Context(), "unfavorite", []string{"session-a"})
	require.NoError(t, err)
	assert.False(t, f.row("session-a").Favorite)
	assert.Equal(t, text, f.read(path))

	f.write(path, strings.Replace(text, "11-01", "12-01", 1))
	assert.True(t, f.row("session-a").Favorite, "a later star in the forge counts again")
}

func TestNothingIsDeletedThroughALinkButTheHomeMayBeOne(t *testing.T) {
	t.Parallel()
	f := open(t, talk{ID: "linked"}, talk{ID: "plain"})
	dir, elsewhere, alias := f.dir("linked"), filepath.Join(tempDir(t), "kept"), filepath.Join(tempDir(t), "home")
	require.NoError(t, os.Rename(dir, elsewhere))
	if err := os.Symlink(elsewhere, dir); err != nil {
		t.Skip("cannot make links here: ", err)
	}
	require.NoError(t, os.Symlink(f.home.Dir, alias))

	openHome(t, alias).expect(remove("linked", "plain"), outcomes{"linked": "skipped: path-is-link", "plain": "done"})
	assert.Len(t, dshtest.Checksums(t, elsewhere), 1)
}

func TestARequestStopsAtTheLimitAndReportsTheRest(t *testing.T) {
	t.Parallel()
	f := open(t, talk{ID: "a", Archived: true}, talk{ID: "b", Archived: true}, talk{ID: "c", Archived: true}, talk{ID: "live"},
		talk{ID: "a-blank", Archived: true, Blank: true})
	f.set("maxDeletePerRequest", "2")
	f.expect(asked{Action: "delete", Archived: true, To: "bin"}, outcomes{"a": "done", "b": "done", "c": "skipped: over-limit"})
}

func TestCancellingStopsAfterTheCurrentItem(t *testing.T) {
	t.Parallel()
	f := open(t, talk{ID: "a"}, talk{ID: "b"})
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	plan, err := f.Apply(ctx, remove("a", "b"), func(int, int) { cancel() })
	require.NoError(t, err)
	assert.Equal(t, outcomes{"a": "done", "b": "skipped: cancelled"}, outcomesOf(plan.Items))
	assert.Equal(t, []string{"b"}, f.all())
	assert.Len(t, f.entries(), 1)
}

func TestPermanentDeleteAndPurgeLeaveNothing(t *testing.T) {
	t.Parallel()
	f := open(t, talk{ID: "a"}, talk{ID: "b"})
	assert.Equal(t, "permanent", *f.do(asked{Action: "delete", IDs: []string{"a"}, To: "permanent"}).Items[0].Went)
	f.do(remove("b"))
	f.do(asked{Action: "purge", IDs: []string{"b"}})
	assert.Empty(t, dshtest.Checksums(t, f.home.Keeper("bin")))
	assert.Empty(t, f.findings(), "the emptied project folder goes too")
}

func TestARecycledEntryShowsItsTitleAndIsNoticedWhenItReturns(t *testing.T) {
	t.Parallel()
	f := open(t, talk{ID: "a", Title: `../Q3: 销售 "report"`})
	trash, logs, await := f.trash(), f.logs(), f.serve()
	assert.Equal(t, "recycle", *f.do(asked{Action: "delete", IDs: []string{"a"}}).Items[0].Went)
	assert.Empty(t, f.entries())
	recycled, err := os.ReadDir(trash)
	require.NoError(t, err)
	require.Len(t, recycled, 1)
	name := recycled[0].Name()
	assert.Regexp(t, `^Q3 销售 report [0-9a-f]{8}$`, name)

	require.NoError(t, os.Rename(filepath.Join(trash, name), f.home.Keeper("bin", name)))
	returned := await("the entry's return", ofKind(keeper.EventReturned))
	f.do(restore(returned.Entries[0].Entry))
	assert.Equal(t, logs, f.logs())
}

func TestWhatTheSystemCannotRecycleStaysInKeepersBin(t *testing.T) {
	t.Parallel()
	f := open(t, talk{ID: "a"})
	f.write(filepath.Dir(f.trash()), "a file where the Trash should be")
	plan := f.expect(asked{Action: "delete", IDs: []string{"a"}}, outcomes{"a": "done: not-freed"})
	assert.Equal(t, "bin", *plan.Items[0].Went)
	assert.Equal(t, "not-recycled", f.entries()[0].State)
	f.do(restore("a"))
}
