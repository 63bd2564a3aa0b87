package keeper_test

import (
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/gofrs/flock"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"dsh-keeper/backend/internal/capability/autoarchive"
	"dsh-keeper/backend/internal/capability/sample"
	"dsh-keeper/backend/internal/dsh/registry"
	"dsh-keeper/backend/internal/testkit/dshtest"
	"dsh-keeper/backend/keeper"
)

var autoRun = asked{Action: "auto-archive"}

const recordDropped = "done: auto-no-title"

// eligibility gives each conversation's state, with its reason's code after a colon if it has one.
func (f *fixture) eligibility() outcomes {
	f.t.Helper()
	status, err := f.AutoArchive.Status(f.t.Context())
	require.NoError(f.t, err)
	all := outcomes{}
	for _, row := range status.Conversations {
		if all[row.ID] = row.State; row.Why != nil {
			all[row.ID] += ": " + row.Why.Code
		}
	}
	return all
}

func (f *fixture) runs() []autoarchive.Run {
	f.t.Helper()
	runs, err := f.AutoArchive.History(f.t.Context())
	require.NoError(f.t, err)
	return runs
}

func (f *fixture) dropCacheToBin() {
	f.set("autoArchive", "on")
	f.set("autoDropCache", "on")
	f.set("deleteTo", "bin")
}

func (f *fixture) editInDSH(op registry.Op, id string) {
	require.NoError(f.t, registry.Apply(f.home.Writer, f.home.Registry(), []registry.Edit{{Op: op, ID: id}}))
}

func TestTheRulesSayWhyEachConversationIsDueOrNot(t *testing.T) {
	t.Parallel()
	f := openSpec(t, sample.Spec{Workspaces: []string{"project", "Client Work", "by-id"}, Conversations: []talk{
		{ID: "idle"}, {ID: "locked"}, {ID: "recent", Idle: 13 * day}, {ID: "written"}, {ID: "parent"}, {ID: "sub", Owner: "parent"},
		{ID: "pinned", Pinned: true}, {ID: "starred", Favorite: true}, {ID: "session-abc123"}, {ID: "unprompted", Unprompted: true},
		{ID: "client", Folder: "Client Work"}, {ID: "loose", Folder: "by-id", Ungrouped: true}, {ID: "blank", Blank: true},
		{ID: "old", Archived: true, Idle: 91 * day}, {ID: "young", Archived: true, Idle: 89 * day},
		{ID: "bare", Archived: true, Idle: 91 * day, Uncached: true}, {ID: "kept", Archived: true, Idle: 91 * day, Favorite: true},
	}})
	for _, id := range []string{"written", "sub"} {
		require.NoError(t, os.Chtimes(f.row(id).Log, time.Time{}, time.Now().Add(-day)))
	}
	_, err := f.Marks.Set(t.Context(), "lock", []string{"locked"})
	require.NoError(t, err)
	f.set("autoArchiveProtectIds", "ABC1")
	f.set("autoArchiveProtectWorkspaces", `WORKSPACES\client work\, `+f.registry().ByPath(*f.row("loose").Cwd).ID)
	assert.Equal(t, "exempt: auto-cache-off", f.eligibility()["old"])

	f.dropCacheToBin()
	assert.Equal(t, outcomes{
		"idle": "due", "locked": "due", "old": "due",
		"recent": "waiting: not-idle", "written": "waiting: not-idle", "parent": "waiting: not-idle", "young": "waiting: not-idle",
		"pinned": "protected: archive-pinned", "starred": "protected: auto-favorite", "kept": "protected: auto-favorite",
		"session-abc123": "protected: auto-listed", "client": "protected: auto-workspace", "loose": "protected: auto-workspace",
		"unprompted": "exempt: idle-unknown", "bare": "exempt: auto-no-record",
	}, f.eligibility())

	before, logs := f.dshFiles(), f.logs()
	assert.Len(t, f.preview(autoRun).Items, 3)
	assert.Equal(t, before, f.dshFiles())
	assert.Empty(t, f.runs())
	named := asked{Action: "auto-archive", IDs: []string{"starred", "sub"}}
	f.expect(named, outcomes{"starred": "skipped: auto-favorite", "sub": "skipped: auto-no-row"})

	f.set("autoArchiveProtectPinned", "off")
	f.expect(autoRun, outcomes{"idle": "done", "locked": "done", "pinned": "done", "old": recordDropped})
	assert.Equal(t, logs, f.logs())
}

func TestARunTakesTheOldestFirstAndArchivesBeforeItDrops(t *testing.T) {
	t.Parallel()
	f := openSpec(t, sample.Spec{CacheFolder: true, Conversations: []talk{
		{ID: "a", Idle: 20 * day}, {ID: "b", Idle: 40 * day}, {ID: "c"}, {ID: "old", Title: "Old notes", Archived: true, Idle: 200 * day},
	}})
	record := filepath.Join(f.home.CacheFolder(), "old.json")
	cached := f.read(record)
	f.dropCacheToBin()
	f.set("autoArchiveMaxPerRun", "2")
	assert.Equal(t, "deferred: auto-deferred", f.eligibility()["a"])
	f.expect(autoRun, outcomes{"b": "done", "c": "done"})
	f.expect(autoRun, outcomes{"a": "done", "old": recordDropped})
	assert.NoFileExists(t, record)

	f.reopen()
	assert.Equal(t, "Old notes", *f.row("old").Title)
	runs := f.runs()
	assert.Equal(t, []string{"a"}, runs[0].Restorable)
	assert.Equal(t, []string{"b", "c"}, runs[1].Restorable)
	assert.Equal(t, 2, runs[1].Remaining)

	f.do(restore(f.entries()[0].Entry))
	assert.Equal(t, cached, f.read(record))
	f.expect(autoRun, outcomes{})
	assert.Equal(t, "waiting: not-idle", f.eligibility()["old"])
}

func TestWhatTheUserBroughtBackStartsItsIdleTimeAnew(t *testing.T) {
	t.Parallel()
	f := open(t, talk{ID: "in-keeper"}, talk{ID: "in-dsh"}, talk{ID: "by-run"},
		talk{ID: "queued", Archived: true}, talk{ID: "binned"}, talk{ID: "before-any-run", Archived: true})
	f.do(unarchive("before-any-run"))
	f.do(remove("binned"))
	f.do(restore("binned"))
	stop := f.fakeHost()
	f.expect(unarchive("queued"), outcomes{"queued": waitsForDSH})
	stop()
	f.reopen()
	f.runQueue()
	f.expect(autoRun, outcomes{"in-keeper": "done", "in-dsh": "done", "by-run": "done"})

	f.do(unarchive("in-keeper"))
	f.editInDSH(registry.Unarchive, "in-dsh")
	undo, err := f.RestoreOfRun(t.Context(), f.runs()[0].ID[:4])
	require.NoError(t, err)
	f.expect(undo, outcomes{"by-run": "done"})
	for range 2 {
		f.reopen()
		f.expect(autoRun, outcomes{})
	}

	history := f.home.Keeper("history.json")
	long := time.Now().Add(-15 * day).UnixMilli()
	f.write(history, `{"version":1,"restored":{"in-dsh":`+strconv.FormatInt(long, 10)+`}}`)
	assert.Equal(t, "due", f.eligibility()["in-dsh"])
}

func TestARunChangesNothingWhileAFileOfItsRulesCannotBeRead(t *testing.T) {
	t.Parallel()
	for file, code := range map[string]string{"settings.json": "json-broken", "marks.json": "json-broken", "history.json": ""} {
		f := open(t, talk{ID: "a"})
		f.write(f.home.Keeper(file), "{")
		if code != "" {
			f.expect(autoRun, outcomes{"a": "skipped: " + code})
		} else {
			_, err := f.Apply(t.Context(), autoRun, nil)
			assert.ErrorContains(t, err, file)
		}
		assert.Empty(t, f.archived())
		assert.Equal(t, "{", f.read(f.home.Keeper(file)))
	}
}

func TestServeSaysWhyItCannotMakeARun(t *testing.T) {
	t.Parallel()
	f := open(t, talk{ID: "a"})
	f.write(f.home.Keeper("history.json"), "{")
	f.set("autoArchive", "on")
	assert.Contains(t, *f.serve()("the failure", ofKind(keeper.EventAutoArchived)).Items[0].Reason, "history.json")
}

func TestOneRunAtATime(t *testing.T) {
	t.Parallel()
	f := open(t, talk{ID: "a"})
	f.set("autoArchiveIdleDays", "7")
	other := flock.New(f.home.Keeper("auto-archive.lock"))
	require.NoError(t, other.Lock())
	_, err := f.Apply(t.Context(), autoRun, nil)
	assert.ErrorContains(t, err, "under way")
	require.NoError(t, other.Close())
	f.expect(autoRun, outcomes{"a": "done"})
}

func TestAScheduledRunIsNeverQueuedAndIsMadeUpFor(t *testing.T) {
	t.Parallel()
	f := open(t, talk{ID: "a"}, talk{ID: "b", Idle: 20 * day})
	stop, await := f.fakeHost(), f.serve()
	await("the first check", ofKind(keeper.EventChecked))
	assert.Empty(t, f.runs())

	f.set("autoArchiveMaxPerRun", "1")
	f.set("autoArchive", "on")
	await("the refused run", ofKind(keeper.EventAutoArchived))
	refused := f.runs()[0].Items[0]
	assert.Equal(t, "skipped", refused.Status)
	assert.Contains(t, *refused.Reason, "DSH is running")
	assert.Empty(t, f.queue().Items)

	stop()
	assert.Equal(t, outcomes{"a": "done"}, outcomesOf(await("the next run", ofKind(keeper.EventAutoArchived)).Items))
	assert.Equal(t, "scheduled", f.runs()[0].Mode)
	status, err := f.AutoArchive.Status(t.Context())
	require.NoError(t, err)
	assert.Equal(t, 30*time.Minute.Milliseconds(), *status.NextRunAt-*status.LastRunAt)

	// Between two runs, only Serve can see a conversation go into DSH's archive and come out again.
	f.editInDSH(registry.Archive, "b")
	await("the archive", func(keeper.Event) bool { return strings.Contains(f.read(f.home.Keeper("history.json")), `"b"`) })
	f.editInDSH(registry.Unarchive, "b")
	await("the unarchive", func(keeper.Event) bool { return f.eligibility()["b"] == "waiting: not-idle" })
}

func TestPreviewOnlyRecordsWhatARunWouldDo(t *testing.T) {
	t.Parallel()
	f := open(t, talk{ID: "a"})
	before := f.dshFiles()
	f.set("autoArchivePreviewOnly", "on")
	f.set("autoArchive", "on")
	f.serve()("the run", ofKind(keeper.EventAutoArchived))
	assert.Equal(t, "preview", f.runs()[0].Mode)
	assert.Equal(t, outcomes{"a": "planned"}, outcomesOf(f.runs()[0].Items))
	assert.Equal(t, before, f.dshFiles())
}

func TestDSHAgreesAfterARunAndAfterItsRestore(t *testing.T) {
	t.Parallel()
	for _, state := range []string{"stopped", "bridged"} {
		t.Run(state, func(t *testing.T) {
			f := open(t, talk{ID: "idle"}, talk{ID: "recent", Idle: day}, talk{ID: "old", Title: "Old notes", Archived: true, Idle: 100 * day})
			f.dropCacheToBin()
			var dsh *dshtest.DSH
			if state == "bridged" {
				dsh = f.startBridgedDSH()
			}
			f.expect(autoRun, outcomes{"idle": "done", "old": recordDropped})
			assert.NotContains(t, f.read(f.home.CacheFile()), "Old notes")
			if dsh == nil {
				dsh = f.startDSH()
			}
			f.agreesWith(dsh)
			assert.ElementsMatch(t, []string{"idle", "old"}, dsh.Workspaces().Archived)
			assert.Empty(t, listedBy(dsh, "old").Title)
			assert.Equal(t, "Old notes", *f.row("old").Title)

			if state == "stopped" {
				dsh.Stop()
			}
			f.do(unarchive(append(f.runs()[0].Restorable, "old")...))
			f.expect(autoRun, outcomes{})
			if state == "stopped" {
				dsh = f.startDSH()
			}
			f.agreesWith(dsh)
			assert.Empty(t, dsh.Workspaces().Archived)
			dsh.Say("old", "Still there?")
			assert.Equal(t, "Old notes", listedBy(dsh, "old").Title)
		})
	}
}
