package keeper_test

import (
	"os"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestArchivingByIdleTimeTakesOnlyCandidates(t *testing.T) {
	t.Parallel()
	f := open(t, talk{ID: "idle"}, talk{ID: "crashed", Open: true}, talk{ID: "fresh", Idle: time.Hour}, talk{ID: "pinned", Pinned: true},
		talk{ID: "star", Favorite: true}, talk{ID: "blank", Blank: true}, talk{ID: "sub", Owner: "idle"}, talk{ID: "unknown", Unprompted: true})
	logs := f.logs()
	f.expect(asked{Action: "archive", IdleMs: day.Milliseconds()}, outcomes{"idle": "done", "crashed": "done"})
	assert.Equal(t, []string{"crashed", "idle"}, f.archived())
	assert.Equal(t, "project", *f.row("idle").Workspace, "archiving keeps the workspace slot")
	assert.Equal(t, logs, f.logs())
}

func TestEachNamedConversationGetsItsOwnResult(t *testing.T) {
	t.Parallel()
	f := open(t, talk{ID: "a"}, talk{ID: "old", Archived: true}, talk{ID: "sub", Owner: "a"}, talk{ID: "future", Format: 5})
	f.expect(archive("gone", "old", "sub", "future", "a", "a"), outcomes{
		"gone": "skipped: not-found", "old": "skipped: already-archived", "sub": "skipped: archive-subagent",
		"future": "skipped: log-too-new", "a": "done",
	})
}

func TestAnEmptySelectionIsNotEverything(t *testing.T) {
	t.Parallel()
	f := open(t, talk{ID: "a"}, talk{ID: "old", Archived: true}, talk{ID: "ghost", Ghost: true})
	before := f.dshFiles()
	for _, action := range []string{"archive", "delete", "clean"} {
		f.expect(asked{Action: action, IDs: []string{}, IdleMs: 1, Archived: true, To: "bin"}, outcomes{})
	}
	assert.Equal(t, before, f.dshFiles())
}

func TestUndoBringsBackThePinAndTheSnapshots(t *testing.T) {
	t.Parallel()
	f := open(t, talk{ID: "a", Pinned: true, Snapshots: 2}, talk{ID: "sub", Owner: "a", Snapshots: 1})
	logs := f.logs()
	plan := f.do(asked{Action: "archive", IDs: []string{"a"}, WithSnapshots: true, OfferUndo: true})
	assert.False(t, f.row("a").Pinned)
	assert.Len(t, f.logs(), 2, "only the logs are left")
	require.Len(t, f.entries(), 2)
	assert.Equal(t, "waiting", f.entries()[0].State)

	f.do(undoing(plan.Undo))
	assert.True(t, f.row("a").Pinned)
	assert.Empty(t, f.archived())
	assert.Equal(t, logs, f.logs())
	assert.Empty(t, f.entries())
}

func TestSnapshotsGoOnToTheTrashWhenUndoEndsButNeverAFavourites(t *testing.T) {
	t.Parallel()
	f := open(t, talk{ID: "a", Title: "Plans", Snapshots: 2}, talk{ID: "star", Favorite: true, Snapshots: 1})
	trash := f.trash()
	f.expect(asked{Action: "archive", IDs: []string{"a", "star"}, WithSnapshots: true, OfferUndo: true},
		outcomes{"a": "done", "star": "done: snapshots-kept"})
	assert.NoDirExists(t, trash)

	require.NoError(t, f.EndUndo(t.Context()))
	assert.Empty(t, f.entries())
	recycled, err := os.ReadDir(trash)
	require.NoError(t, err)
	require.Len(t, recycled, 1)
	assert.Contains(t, recycled[0].Name(), "Snapshots Plans")
	assert.DirExists(t, f.dir("star")+"/history-file")
}

func TestConfirmAppliesOnlyWhatIsInBothPlans(t *testing.T) {
	t.Parallel()
	f := open(t, talk{ID: "same", Archived: true}, talk{ID: "starred-since", Archived: true}, talk{ID: "archived-since"})
	request := asked{Action: "delete", Archived: true, To: "bin"}
	var keys []string
	for _, item := range f.preview(request).Items {
		keys = append(keys, item.Key)
	}
	_, err := f.Marks.Set(t.Context(), "favorite", []string{"starred-since"})
	require.NoError(t, err)
	f.do(archive("archived-since"))

	plan, err := f.Confirm(t.Context(), request, keys, nil)
	require.NoError(t, err)
	assert.Equal(t, outcomes{"same": "done", "archived-since": "skipped: changed-since-preview"}, outcomesOf(plan.Items))
	assert.Equal(t, []string{"archived-since", "starred-since"}, f.all())
}

func TestAPromptThatTheCacheMissedStillCountsAgainstAThreshold(t *testing.T) {
	t.Parallel()
	f := open(t, talk{ID: "used-today"}, talk{ID: "idle"})
	f.promptUncached("used-today")
	later := time.Now().Add(time.Minute)
	require.NoError(t, os.Chtimes(f.home.CacheFile(), later, later))
	f.reopen()
	f.expect(asked{Action: "archive", IdleMs: day.Milliseconds()}, outcomes{"idle": "done"})
}
