package keeper_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"dsh-keeper/backend/internal/capability/conversations"
	"dsh-keeper/backend/internal/change"
	"dsh-keeper/backend/internal/dsh/registry"
	"dsh-keeper/backend/internal/dsh/sessionlog"
	"dsh-keeper/backend/internal/fsx"
	"dsh-keeper/backend/internal/jsonx"
	"dsh-keeper/backend/internal/testkit/dshtest"
)

const waitsForDSH = "queued: queued-dsh-running"

func (f *fixture) fakeHost() (stop func()) { return dshtest.FakeHost(f.t, f.home.Dir) }

// promptUncached adds a human message to the log alone, as a DSH does that is then killed.
func (f *fixture) promptUncached(id string) {
	log := f.row(id).Log
	prompt := fmt.Appendf(nil, `{"type":"user/message","time":%d,"data":{"source":{"kind":"user"}}}`+"\n", time.Now().UnixMilli())
	f.write(log, string(sessionlog.AppendFrame([]byte(f.read(log)), prompt)))
}

func TestTheQueueRunsInOrderOnceDSHHasGone(t *testing.T) {
	t.Parallel()
	f := open(t, talk{ID: "a"}, talk{ID: "b", Snapshots: 1})
	stop := f.fakeHost()
	f.do(asked{Action: "clean-snapshots", IDs: []string{"b"}, To: "bin"})
	before := f.dshFiles()
	assert.True(t, f.preview(archive("a")).WillQueue)
	f.expect(archive("a", "b"), outcomes{"a": waitsForDSH, "b": waitsForDSH})
	f.expect(remove("a"), outcomes{"a": "queued: queued-behind"})
	assert.Equal(t, outcomes{"a": waitsForDSH, "b": waitsForDSH}, f.runQueue())
	assert.Equal(t, "delete", *f.row("a").Queued)
	assert.Equal(t, before, f.dshFiles())

	stop()
	f.reopen()
	assert.Equal(t, outcomes{"a": "done", "b": "done"}, f.runQueue())
	assert.Equal(t, []string{"b"}, f.all())
	assert.Equal(t, []string{"b"}, f.archived())
	assert.Equal(t, change.Queue{Items: []change.QueueItem{}, Notices: []change.Notice{}}, f.queue())
}

func TestTheQueueSaysWhatAnItemIsAndWhereItGoes(t *testing.T) {
	t.Parallel()
	f := open(t, talk{ID: "real"}, talk{ID: "ghost", Ghost: true}, talk{ID: "other", Ghost: true})
	f.do(clean("ghost"))
	entry, cleanup := f.entries()[0].Entry, &change.BinEntry{Kind: "cleanup"}
	stop := f.fakeHost()

	var waitAs []string
	for _, request := range []asked{restore(entry), clean("other"), {Action: "delete", IDs: []string{"real"}}} {
		waitAs = append(waitAs, f.apply(request).Items[0].QueueItem)
	}
	items := f.queue().Items
	assert.Equal(t, waitAs, jsonx.List(items, func(item change.QueueItem) string { return item.Item }))
	assert.Equal(t, []*string{nil, new("bin"), new("recycle")}, jsonx.List(items, func(item change.QueueItem) *string { return item.To }))
	assert.Equal(t, cleanup, items[0].BinEntry)

	stop()
	require.NoError(t, fsx.Direct.RemoveAll(f.entries()[0].Path))
	f.runQueue()
	assert.Equal(t, cleanup, f.queue().Notices[0].BinEntry, "the notice outlasts the entry")
}

func TestAQueuedChangeLapsesWithANotice(t *testing.T) {
	t.Parallel()
	f := open(t, talk{ID: "prompted"}, talk{ID: "unarchived", Archived: true}, talk{ID: "starred"}, talk{ID: "untouched"})
	stop := f.fakeHost()
	f.apply(remove(f.all()...))

	f.promptUncached("prompted")
	require.NoError(t, registry.Apply(fsx.Direct, f.home.Registry(), []registry.Edit{{Op: registry.Unarchive, ID: "unarchived"}}))
	_, err := f.Marks.Set(t.Context(), "favorite", []string{"starred"})
	require.NoError(t, err)
	stop()

	assert.Equal(t, outcomes{
		"prompted": "skipped: lapsed-prompt", "unarchived": "skipped: lapsed-archived", "starred": "skipped: favorite", "untouched": "done",
	}, f.runQueue())
	assert.Len(t, f.all(), 3)
	assert.Len(t, f.queue().Notices, 3)
	require.NoError(t, f.DismissNotices(t.Context()))
	assert.Empty(t, f.queue().Notices)
}

func TestAQueuedChangeCanBeCancelledOrUndone(t *testing.T) {
	t.Parallel()
	f := open(t, talk{ID: "cancelled"}, talk{ID: "undone"}, talk{ID: "twice"})
	stop := f.fakeHost()
	f.apply(remove("cancelled"))
	f.apply(archive("twice"))
	f.apply(archive("twice"))
	f.expect(undoing(f.apply(archive("undone")).Undo), outcomes{"undone": "done: unqueued"})
	items, err := f.CancelQueued(t.Context(), []string{"cancelled", "undone"})
	require.NoError(t, err)
	assert.Equal(t, outcomes{"cancelled": "done", "undone": "skipped: not-queued"}, outcomesOf(items))
	assert.Len(t, f.queue().Items, 1)

	stop()
	assert.Equal(t, outcomes{"twice": "done"}, f.runQueue())
}

func TestAHeldLeaseMeansUnsure(t *testing.T) {
	t.Parallel()
	f := open(t, talk{ID: "held", Format: 4}, talk{ID: "other", Format: 4})
	release := dshtest.HoldLease(t, f.dir("held"))
	assert.Equal(t, "unbridged", f.overview().Host.State)
	f.expect(remove("other"), outcomes{"other": waitsForDSH})
	release()
	assert.Equal(t, outcomes{"other": "done"}, f.runQueue())
}

func TestWhenDSHAppearsMidwayTheRestIsQueuedAndTheBegunItemJournaled(t *testing.T) {
	t.Parallel()
	f := open(t, talk{ID: "a"}, talk{ID: "b"})
	var stop func()
	restoreDisk := f.faults.Intercept(func(op, _ string) error {
		if op == "move" && stop == nil {
			stop = f.fakeHost()
		}
		return nil
	})
	registryBefore := f.read(f.home.Registry())
	plan := f.apply(remove("a", "b"))
	restoreDisk()
	assert.Equal(t, outcomes{"a": "queued: queued-unconfirmed", "b": "queued: queued-dsh-started"}, outcomesOf(plan.Items))
	assert.Equal(t, registryBefore, f.read(f.home.Registry()))
	assert.Equal(t, 1, f.queue().Interrupted)
	assert.Empty(t, f.findings(), "what is in the journal is no ghost")

	stop()
	assert.Equal(t, outcomes{"a": "done", "b": "done"}, f.runQueue())
	assert.Empty(t, f.registry().Workspaces[0].SessionIDs)
	assert.Len(t, f.entries(), 2)
}

func TestTheWishToKeepWinsOverAnEarlierOrLaterWishToDestroy(t *testing.T) {
	t.Parallel()
	f := open(t, talk{ID: "binned"}, talk{ID: "old", Archived: true})
	f.do(remove("binned"))
	stop, entry := f.fakeHost(), f.entries()[0].Entry
	f.expect(restore("binned"), outcomes{"binned": waitsForDSH})
	f.expect(asked{Action: "purge", IDs: []string{entry}}, outcomes{entry: "skipped: restore-waits"})
	f.expect(asked{Action: "delete", Archived: true, To: "permanent"}, outcomes{"old": waitsForDSH})
	f.expect(unarchive("old"), outcomes{"old": waitsForDSH})
	assert.Len(t, f.queue().Notices, 1)

	stop()
	assert.Equal(t, outcomes{"binned": "done", "old": "done"}, f.runQueue())
	assert.Equal(t, []string{"binned", "old"}, f.ids(conversations.Filter{Active: true}))
}
