package keeper_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"
	"github.com/tidwall/sjson"

	"dsh-keeper/backend/internal/bridge"
	"dsh-keeper/backend/internal/change"
	"dsh-keeper/backend/internal/dsh/registry"
	"dsh-keeper/backend/internal/fsx"
)

// another is a second Keeper process on the same home.
func (f *fixture) another() *fixture {
	other := *f
	other.reopen()
	other.AssumeDSH(false)
	return &other
}

func TestAQueuedDeleteKeepsAFileThatWasTickedByHandAndThenEdited(t *testing.T) {
	t.Parallel()
	f := open(t, talk{ID: "a", Edits: []string{"mine.txt"}}, talk{ID: "b", Edits: []string{"unticked.txt"}})
	request := to("permanent", withFiles(remove("a", "b")))
	request.Tick = []string{f.folder("project/mine.txt")}
	queued(request)(f)
	f.write(f.folder("project/mine.txt"), editedText)
	f.write(f.folder("project/unticked.txt"), editedText)

	assert.Equal(t, outcomes{"a": "skipped: file-changed-meanwhile", "b": "done"}, f.runQueue())
	assert.Equal(t, editedText, f.read(f.folder("project/mine.txt")))
	assert.Equal(t, []string{"a"}, f.all())
}

func TestACancelStopsARunningQueueAtTheNextItem(t *testing.T) {
	t.Parallel()
	var talks []talk
	var ids []string
	for n := range 6 {
		ids = append(ids, fmt.Sprint("talk-", n))
		talks = append(talks, talk{ID: ids[n]})
	}
	f := open(t, talks...)
	queued(to("permanent", remove(ids[0])), to("permanent", remove(ids[1:5]...)), to("permanent", remove(ids[5])))(f)
	other := f.another()
	f.before("move", f.dir(ids[2]), func() {
		assert.Equal(t, &change.QueueProgress{Done: 1, Total: 6}, f.queue().Running)
		require.NoError(t, failureAmong(other.CancelQueued(t.Context(), ids[2:])))
	})
	const cancelled = "skipped: cancelled"
	assert.Equal(t, outcomes{ids[0]: "done", ids[1]: "done", ids[2]: cancelled, ids[3]: cancelled, ids[4]: cancelled}, f.runQueue())
	assert.Equal(t, ids[2:], f.all())
	assert.Equal(t, ids[2:], f.registry().Workspaces[0].SessionIDs)
	assert.Equal(t, change.Queue{Items: []change.QueueItem{}, Notices: []change.Notice{}}, f.queue())
	assert.Empty(t, f.entries())
}

func TestALateMarkOrCancelKeepsTheConversationInKeepersBin(t *testing.T) {
	t.Parallel()
	for _, destination := range []string{"permanent", "recycle"} {
		t.Run(destination, func(t *testing.T) {
			f := open(t, talk{ID: "starred"}, talk{ID: "locked"}, talk{ID: "sub", Owner: "locked"}, talk{ID: "cancelled"}, talk{ID: "gone"})
			f.trash()
			gone, logs := f.dir("gone"), f.logs()
			queued(to(destination, remove("starred", "locked", "cancelled", "gone")))(f)
			other := f.another()
			f.before("replace", f.home.Registry(), func() {
				assert.Equal(t, &change.QueueProgress{Done: 4, Total: 4}, other.queue().Running)
				starred, _ := other.Marks.Set(t.Context(), "favorite", []string{"starred"})
				locked, _ := other.Marks.Set(t.Context(), "lock", []string{"sub"})
				cancelled, _ := other.CancelQueued(t.Context(), []string{"cancelled"})
				assert.Equal(t, outcomes{"starred": "skipped: mark-late", "sub": "skipped: mark-late", "cancelled": "skipped: cancel-late"},
					outcomesOf(append(append(starred, locked...), cancelled...)))
			})
			const kept = "done: kept-used-meanwhile"
			assert.Equal(t, outcomes{"starred": kept, "locked": kept, "cancelled": kept, "gone": "done"}, f.runQueue())
			f.do(restore("starred", "locked", "cancelled"))
			assert.NoDirExists(t, gone)
			assert.Subset(t, logs, f.logs())
			assert.Len(t, f.logs(), len(logs)-1)
			assert.True(t, f.row("starred").Favorite)
		})
	}
}

func TestACancelAfterACrashKeepsWhatHadBegun(t *testing.T) {
	t.Parallel()
	f := open(t, talk{ID: "a"}, talk{ID: "b"})
	queued(to("permanent", remove("a", "b")))(f)
	f.stopBefore("move", f.dir("b"), func() { f.runQueue() })
	f.AssumeDSH(false)
	items, err := f.CancelQueued(t.Context(), []string{"a", "b"})
	require.NoError(t, err)
	assert.Equal(t, outcomes{"a": "skipped: cancel-late", "b": "done"}, outcomesOf(items))
	assert.Equal(t, outcomes{"a": "done: kept-used-meanwhile"}, f.runQueue())
	f.do(restore("a"))
	assert.Equal(t, []string{"a", "b"}, f.all())
}

func TestASnapshotTakenInTheLastInstantIsKept(t *testing.T) {
	t.Parallel()
	f := open(t, snapshots...)
	folder := filepath.Join(f.dir("a"), "history-file")
	f.before("move", folder, func() { f.write(filepath.Join(folder, "blobs", "new"), "old bytes") })
	f.expect(to("permanent", cleanSnapshots), outcomes{"a": "skipped: changed-since-preview"})
	assert.FileExists(t, filepath.Join(folder, "blobs", "new"))
	assert.Empty(t, f.entries())
}

func TestWhatDoesNotMatterStopsNoQueuedChange(t *testing.T) {
	t.Parallel()
	f := twoWorkspaces(t, talk{ID: "opened"}, talk{ID: "cleaned", Snapshots: 1}, talk{ID: "moved", Snapshots: 1}, talk{ID: "archived"})
	queued(moveTo(f.folder("other"), "moved"), remove("opened", "cleaned", "moved", "archived"))(f)
	f.happen("opened", 0, [2]string{"session/title", `{"title":"Late"}`})
	f.AssumeDSH(false)
	f.write(filepath.Join(f.dir("opened"), ".DS_Store"), "icons")
	f.do(asked{Action: "clean-snapshots", IDs: []string{"cleaned"}, To: "bin"})
	require.NoError(t, registry.Apply(fsx.Direct, f.home.Registry(), []registry.Edit{{Op: registry.Archive, ID: "archived"}}))
	assert.Equal(t, outcomes{"opened": "done", "cleaned": "done", "moved": "done", "archived": "done"}, f.runQueue())
	assert.Empty(t, f.all())
}

func TestUndoOfAQueuedArchiveThatHasRunBringsTheSnapshotsBack(t *testing.T) {
	t.Parallel()
	f := open(t, snapshots...)
	trash, logs := f.trash(), f.logs()
	f.AssumeDSH(true)
	plan := f.expect(archiveUntilUndo, outcomes{"a": waitsForDSH})
	f.AssumeDSH(false)
	assert.Equal(t, outcomes{"a": "done"}, f.runQueue())
	require.Len(t, f.entries(), 1)
	assert.LessOrEqual(t, *plan.UndoUntil, gjson.Get(f.read(filepath.Join(f.entries()[0].Path, "manifest.json")), "waitUntil").Int())

	f.expect(undoing(plan.Undo), outcomes{"a": "done"})
	assert.Equal(t, logs, f.logs())
	assert.NoDirExists(t, trash)
}

func TestSnapshotsThatWaitForAnUndoStayOnceTheirConversationIsStarred(t *testing.T) {
	t.Parallel()
	f := open(t, snapshots...)
	trash := f.trash()
	f.do(archiveUntilUndo)
	require.NoError(t, failureAmong(f.Marks.Set(t.Context(), "favorite", []string{"a"})))
	require.NoError(t, f.EndUndo(t.Context()))
	assert.Len(t, f.entries(), 1)
	assert.NoDirExists(t, trash)
}

// TestAFrozenQueuedDeleteSeesLaterWork gives the frozen queue's delete a conversation of today, which has files.
func TestAFrozenQueuedDeleteSeesLaterWork(t *testing.T) {
	t.Parallel()
	frozen, err := os.ReadFile(filepath.Join(frozenV1, "all", "home", "keeper", "queue.json"))
	require.NoError(t, err)
	later := time.Now().Add(time.Hour)
	write := func(f *fixture, path string) {
		f.write(path, editedText)
		require.NoError(t, os.Chtimes(path, later, later))
	}
	for name, c := range map[string]struct {
		work func(*fixture)
		want string
	}{
		"nothing":                {func(*fixture) {}, "done"},
		"a prompt":               {func(f *fixture) { f.promptUncached("relinked") }, "skipped: lapsed-prompt"},
		"a prompt to a subagent": {func(f *fixture) { f.happen("sub", -time.Hour, askingForATurn(messageFrom(`{"kind":"user"}`, "More"))) }, "skipped: lapsed-prompt"},
		"a file ticked by hand":  {func(f *fixture) { write(f, f.folder("project/mine.txt")) }, "skipped: file-changed-meanwhile"},
		"a file that it made":    {func(f *fixture) { write(f, f.folder("project/made.txt")) }, "skipped: file-changed-meanwhile"},
		"a snapshot":             {func(f *fixture) { write(f, filepath.Join(f.dir("relinked"), "history-file", "new")) }, "skipped: lapsed-content"},
	} {
		t.Run(name, func(t *testing.T) {
			f := open(t, talk{ID: "relinked", Creates: []string{"made.txt"}, Edits: []string{"mine.txt"}, Snapshots: 1}, talk{ID: "sub", Owner: "relinked"})
			queue, _ := sjson.Delete(string(frozen), "items.0")
			for path, value := range map[string]any{
				"queuedAt": time.Now().Add(time.Second).UnixMilli(), "basis.logBytes": len(f.read(f.row("relinked").Log)),
				"request.tick": []string{f.folder("project/mine.txt")},
			} {
				queue, _ = sjson.Set(queue, "items.0."+path, value)
			}
			f.write(f.home.Keeper("queue.json"), queue)
			c.work(f)
			f.AssumeDSH(false)
			assert.Equal(t, outcomes{"relinked": c.want}, f.runQueue())
			assert.Equal(t, c.want != "done", len(f.all()) == 2)
		})
	}
}

func TestAFrozenQueueKeepsItsItemsWhenItIsWrittenAgain(t *testing.T) {
	t.Parallel()
	f := thaw(t, "all")
	was := gjson.Get(f.read(f.home.Keeper("queue.json")), "items|@ugly").Raw
	require.NoError(t, f.DismissNotices(t.Context()))
	assert.JSONEq(t, `[2,`+was+`]`, gjson.Get(f.read(f.home.Keeper("queue.json")), "[version,items]").Raw)
	assert.Equal(t, outcomes{"waiting": "done", "relinked": "done"}, f.runQueue())
}

func TestAFrozenJournalDestroysNothingThatWasUsedOrLocked(t *testing.T) {
	t.Parallel()
	for name, work := range map[string]func(*fixture){
		"nothing": nil,
		"used":    func(f *fixture) { f.promptUncached("sub") },
		"locked": func(f *fixture) {
			require.NoError(t, failureAmong(f.Marks.Set(t.Context(), "lock", []string{"sub"})))
		},
	} {
		t.Run(name, func(t *testing.T) {
			f := thaw(t, "journal-delete")
			journal := f.home.Keeper("journal.json")
			f.write(journal, strings.Replace(f.read(journal), `"to": "bin"`, `"to": "permanent"`, 1))
			// A checkout gives the files its own time.
			for path := range f.readDisk() {
				require.NoError(t, os.Chtimes(path, time.Time{}, time.Unix(1e9, 0)))
			}
			want, entries := "done", 0
			if work != nil {
				work(f)
				f.AssumeDSH(false)
				want, entries = "done: kept-used-meanwhile", 1
			}
			assert.Equal(t, outcomes{"a": want}, f.runQueue())
			assert.Len(t, f.entries(), entries)
		})
	}
}

func TestABridgedSnapshotCleanupHoldsAConversationThatIsOpen(t *testing.T) {
	t.Parallel()
	f := open(t, snapshots...)
	dsh := f.startBridgedDSH()
	dsh.Say("a", "Hello")
	isLoaded := func() bool {
		_, resident := bridge.Find(t.Context(), f.home)[0].Resident["a"]
		return resident
	}
	require.True(t, isLoaded())
	f.before("move", "history-file", func() { assert.False(t, isLoaded()) })
	f.expect(cleanSnapshots, outcomes{"a": "done"})
	dsh.Say("a", "Afterwards")
	assert.Equal(t, "Afterwards", f.promptsIn("a")[len(f.promptsIn("a"))-1])
}
