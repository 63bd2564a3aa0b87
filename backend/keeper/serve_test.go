package keeper_test

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/gofrs/flock"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"dsh-keeper/backend/internal/dsh/sessionlog"
	"dsh-keeper/backend/keeper"
)

func TestListsFollowTheHomeWithNoRefresh(t *testing.T) {
	t.Parallel()
	f := open(t, talk{ID: "a"}, talk{ID: "b", Folder: "other"})
	log, project, aside := f.row("a").Log, filepath.Dir(f.dir("b")), filepath.Join(tempDir(t), "project")
	require.NoError(t, os.Rename(project, aside))
	await := f.serve()
	await("the first check", ofKind(keeper.EventChecked))

	f.write(log, string(sessionlog.AppendFrame([]byte(f.read(log)), []byte(`{"type":"session/title","data":{"title":"Renamed"}}`+"\n"))))
	await("the new title", func(keeper.Event) bool { return *f.row("a").Title == "Renamed" })
	require.NoError(t, os.Rename(aside, project))
	await("the new project", func(keeper.Event) bool { return slices.Contains(f.all(), "b") })
}

func TestTheCheckCountsAFindingAsNewOnlyOnce(t *testing.T) {
	t.Parallel()
	f := open(t, talk{ID: "a"}, talk{ID: "b", Ungrouped: true})
	await := f.serve()
	assert.Equal(t, 1, await("the first check", ofKind(keeper.EventChecked)).New)

	f.do(archive("a"))
	again := await("the next check", ofKind(keeper.EventChecked))
	assert.Len(t, again.Findings, 1)
	assert.Zero(t, again.New)
}

func TestServeRunsTheQueueByItself(t *testing.T) {
	t.Parallel()
	f := open(t, talk{ID: "a"})
	stop, await := f.fakeHost(), f.serve()
	f.expect(archive("a"), outcomes{"a": waitsForDSH})
	stop()
	assert.Equal(t, outcomes{"a": "done"}, outcomesOf(await("the queue's run", ofKind(keeper.EventQueueRan)).Items))
	assert.Equal(t, []string{"a"}, f.archived())
}

func TestServeFinishesTheChangeOfAProcessThatDied(t *testing.T) {
	t.Parallel()
	f := open(t, talk{ID: "a"})
	var stop func()
	restoreDisk := f.faults.Intercept(func(op, _ string) error {
		if op == "move" && stop == nil {
			stop = f.fakeHost()
		}
		return nil
	})
	f.apply(remove("a"))
	restoreDisk()
	stop()
	require.Equal(t, 1, f.queue().Interrupted)

	// With the lock held, the journal is that of a change under way.
	other := flock.New(f.home.Keeper("keeper.lock"))
	require.NoError(t, other.Lock())
	await := f.serve()
	await("the first check", ofKind(keeper.EventChecked))
	require.NoError(t, other.Close())
	assert.Equal(t, outcomes{"a": "done"}, outcomesOf(await("the recovery", ofKind(keeper.EventQueueRan)).Items))
}
