package keeper_test

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"dsh-keeper/backend/internal/bridge"
	"dsh-keeper/backend/internal/capability/sample"
	"dsh-keeper/backend/internal/testkit/dshtest"
	"dsh-keeper/backend/keeper"
)

var (
	connect    = asked{Action: "connect"}
	disconnect = asked{Action: "disconnect"}
)

// connectTo installs the bridge while DSH runs.
func (f *fixture) connectTo(dsh *dshtest.DSH) {
	f.t.Helper()
	f.expect(connect, outcomes{"bridge": "done: connect-done"})
	dsh.Await("the bridge to have its services", func() bool { return !f.preview(clean()).WillQueue && f.overview().Host.State == "bridged" })
}

func (f *fixture) startBridgedDSH() *dshtest.DSH {
	dsh := f.startDSH()
	f.connectTo(dsh)
	return dsh
}

func TestEveryChangeEndsTheSameInAStoppedAndInABridgedDSH(t *testing.T) {
	t.Parallel()
	for _, state := range []string{"stopped", "bridged"} {
		t.Run(state, func(t *testing.T) {
			f, dsh, ids := writtenByDSH(t)
			kept, withSubagent, other, ungrouped := ids[0], ids[1], ids[2], ids[3]
			shown := func() dshtest.Workspaces {
				f.agreesWith(dsh)
				return dsh.Workspaces()
			}
			if state == "stopped" {
				dsh.Stop()
				shown = f.bootsAndAgrees
			} else {
				f.connectTo(dsh)
			}
			require.Equal(t, state, f.overview().Host.State)
			require.Len(t, f.all(), 5)

			f.do(archive(kept, withSubagent))
			assert.ElementsMatch(t, []string{kept, withSubagent}, shown().Archived)

			f.do(unarchive(kept))
			f.do(remove(withSubagent))
			assert.Len(t, f.all(), 3)
			after := shown()
			assert.Empty(t, after.Archived)
			assert.Equal(t, []string{other, kept}, after.Items[0].SessionIDs)
			assert.NotContains(t, f.read(f.home.CacheFile())+f.read(f.home.Registry()), withSubagent)

			f.do(restore(withSubagent))
			f.expect(clean(), outcomes{ungrouped: "done"})
			if state == "stopped" {
				dsh = f.startDSH()
			}
			f.agreesWith(dsh)
			assert.Equal(t, []string{ungrouped, other, withSubagent, kept}, dsh.Workspaces().Items[0].SessionIDs)
			assert.Equal(t, []string{withSubagent}, dsh.Workspaces().Archived)
			assert.NotEmpty(t, listedBy(dsh, withSubagent).Title)
			events := len(dsh.History(withSubagent))
			dsh.Say(withSubagent, "Still there?")
			dsh.Stop()

			dsh = f.startDSH()
			f.agreesWith(dsh)
			assert.Greater(t, len(dsh.History(withSubagent)), events)
		})
	}
}

func TestABridgedDSHIsCleanedAndRefusesOnlyWhatItMust(t *testing.T) {
	t.Parallel()
	f := openSpec(t, sample.Spec{
		Conversations: []talk{{ID: "busy"}, {ID: "crashed", Open: true}, {ID: "ghost", Ghost: true}, {ID: "pinned", Pinned: true}},
		Files:         map[string]string{"sessions/--p--/no-log/notes.txt": "x"},
	})
	dsh := f.startBridgedDSH()
	f.expect(clean(), outcomes{"ghost": "done", "sessions/--p--/no-log": "done"})
	assert.Empty(t, f.findings())
	cleanup := f.entries()[0].Entry

	reply, release := dshtest.Hang(dshtest.Text("Done."))
	dsh.Model().Next(reply)
	dsh.Prompt("busy", "Take your time")
	plan := f.expect(remove("busy", "crashed"), outcomes{"busy": "skipped: bridge-busy", "crashed": "done"})
	assert.Contains(t, *plan.Items[0].Reason, "A turn is running")
	release()
	dsh.WaitIdle("busy")
	assert.False(t, f.row("busy").Running)

	f.do(archive("pinned"))
	repin := asked{Action: "unarchive", IDs: []string{"pinned"}, Repin: []string{"pinned"}}
	assert.True(t, f.preview(repin).WillQueue)
	assert.Equal(t, bridge.CanPin.Missing(), f.expect(repin, outcomes{"pinned": "queued: queued"}).Items[0].Why.Cause)
	f.expect(restore(cleanup), outcomes{cleanup: "queued: queued-ghost-records"})
	_, err := f.RunQueue(t.Context(), func(done, total int) { t.Errorf("nothing can run, yet it shows %d of %d", done, total) })
	require.NoError(t, err)

	dsh.Stop()
	assert.Equal(t, outcomes{"pinned": "done", cleanup: "done"}, f.runQueue())
	assert.True(t, f.row("pinned").Pinned)
	f.bootsAndAgrees()
}

func TestTheQueueRunsAsSoonAsABridgeAnswersButNotBesideASecondDSH(t *testing.T) {
	t.Parallel()
	f := open(t, talk{ID: "a"}, talk{ID: "b"})
	dsh, await := f.startDSH(), f.serve()
	f.expect(archive("a"), outcomes{"a": waitsForDSH})
	f.do(connect)
	assert.Equal(t, outcomes{"a": "done"}, outcomesOf(await("the queue's run", ofKind(keeper.EventQueueRan)).Items))
	assert.Equal(t, []string{"a"}, dsh.Workspaces().Archived)

	stopSecond := f.fakeHost()
	assert.Equal(t, "host-several", f.expect(remove("b"), outcomes{"b": "queued: queued"}).Items[0].Why.Cause.Code)
	stopSecond()
	assert.Equal(t, outcomes{"b": "done"}, outcomesOf(await("the queue's run", ofKind(keeper.EventQueueRan)).Items))

	f.do(disconnect)
	dsh.Await("the bridge to go", func() bool { return f.overview().Host.State == "unbridged" })
	f.agreesWith(dsh)
	assert.NoFileExists(t, f.home.Join("cordis.patch.yml"))
}

func TestADeleteThatDSHDoesNotLiveToSeeIsFinishedLater(t *testing.T) {
	t.Parallel()
	f := open(t, talk{ID: "a"}, talk{ID: "b"})
	dsh := f.startBridgedDSH()
	restoreDisk := f.faults.Intercept(func(op, _ string) error {
		if op == "move" {
			dsh.Kill()
		}
		return nil
	})
	f.expect(remove("a"), outcomes{"a": "queued: queued-unconfirmed"})
	restoreDisk()

	dsh = f.startBridgedDSH()
	assert.Equal(t, outcomes{"a": "done"}, f.runQueue())
	assert.Equal(t, []string{"b"}, f.registry().Workspaces[0].SessionIDs)
	f.do(restore("a"))
	f.agreesWith(dsh)
}

func TestOnlyWhatDSHItselfArchivesLosesItsSnapshotsAndOnlyWhenAskedFor(t *testing.T) {
	t.Parallel()
	f := open(t, talk{ID: "earlier", Snapshots: 1}, talk{ID: "by-keeper", Snapshots: 1}, talk{ID: "star", Snapshots: 1, Favorite: true},
		talk{ID: "in-dsh", Snapshots: 1}, talk{ID: "sub", Owner: "in-dsh", Snapshots: 1}, talk{ID: "probe"})
	f.trash()
	dsh, await := f.startBridgedDSH(), f.serve()
	archiveInDSH := func(id string) { dsh.Call("workspace.archiveSession", map[string]string{"sessionId": id}, nil) }
	// An alert comes on the same stream, so it shows that all before it has been heard.
	heardAll := func() {
		dsh.Await("the bridge's stream", func() bool {
			dsh.Say("probe", "Hello")
			return await("an alert", ofKind(keeper.EventAlert)).Alert.Source == "bridge"
		})
	}
	await("the start", ofKind(keeper.EventReady))
	heardAll()
	archiveInDSH("earlier")
	heardAll()

	f.set("dshArchiveRecyclesSnapshots", "true")
	f.do(archive("by-keeper"))
	archiveInDSH("star")
	archiveInDSH("in-dsh")
	assert.Equal(t, outcomes{"in-dsh": "done", "sub": "done"}, outcomesOf(await("the recycling", ofKind(keeper.EventSnapshotsRecycled)).Items))
	for _, id := range []string{"earlier", "by-keeper", "star"} {
		assert.DirExists(t, filepath.Join(f.dir(id), "history-file"))
	}
}

func TestAWaitIsAnnouncedListedAndResolved(t *testing.T) {
	t.Parallel()
	f := open(t, talk{ID: "a", Title: "Deploy"})
	f.set("alertFinished", "off")
	dsh, await := f.startBridgedDSH(), f.serve()
	await("the start", ofKind(keeper.EventReady))
	dsh.Say("a", "This one finishes unannounced")
	dsh.Model().Next(dshtest.Approval("echo hello"))
	dsh.Prompt("a", "Go")

	alert := await("the approval", ofKind(keeper.EventAlert)).Alert
	assert.Equal(t, []string{"approval", "a", "Deploy", "project", "bash"}, []string{alert.Kind, alert.ID, *alert.Title, *alert.Workspace, *alert.Tool})
	assert.Len(t, f.Alerts.Waiting(), 1)
	url, err := f.Bridge.OpenInDSH(t.Context(), "a")
	require.NoError(t, err)
	assert.True(t, strings.HasPrefix(url, dsh.URL()), url)

	dsh.Kill()
	assert.Equal(t, "resolved", await("the end of the wait", ofKind(keeper.EventAlert)).Alert.Kind)
	assert.Empty(t, f.Alerts.Waiting())
	_, err = f.Bridge.OpenInDSH(t.Context(), "a")
	assert.Error(t, err)
}

func TestConnectingShowsWhatItWritesAndAsksForARestartWhenNothingAnswers(t *testing.T) {
	t.Parallel()
	f := open(t, talk{ID: "a"})
	before, item := dshtest.Checksums(t, f.home.Dir), f.preview(connect).Items[0]
	assert.Equal(t, before, dshtest.Checksums(t, f.home.Dir))

	f.fakeHost()
	f.SetTimeouts(time.Millisecond, time.Hour)
	f.expect(connect, outcomes{"bridge": "done: connect-restart"})
	assert.DirExists(t, item.Files[0].Path)
	assert.Contains(t, f.read(item.Files[1].Path), *item.Text)
}

func TestConnectingTouchesThePatchFileAgainForADSHThatMissedIt(t *testing.T) {
	t.Parallel()
	f := open(t, talk{ID: "a"})
	f.fakeHost()
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	var touched atomic.Value
	defer f.faults.Intercept(func(operation, path string) error {
		if operation == "touch" {
			touched.Store(path)
			stop()
		}
		return nil
	})()
	_, err := f.Apply(ctx, connect, nil)
	require.NoError(t, err)
	assert.Equal(t, f.home.Join("cordis.patch.yml"), touched.Load())
}

func TestADamagedBridgeIsReplacedByItself(t *testing.T) {
	t.Parallel()
	f := open(t, talk{ID: "a"})
	require.NoError(t, os.RemoveAll(f.do(connect).Items[0].Files[0].Path))
	require.Equal(t, "broken", f.overview().Bridge)
	f.serve()("the replacement", func(keeper.Event) bool { return f.overview().Bridge == "current" })
}

func TestDSHsPageLearnsOfMarksAndTheViewSwitchWithNoTray(t *testing.T) {
	t.Parallel()
	f := open(t, talk{ID: "a"}, talk{ID: "b", Favorite: true}, talk{ID: "c"})
	f.Bridge.SetWindow(f.row("a").Log)
	f.expect(connect, outcomes{"bridge": "done: connect-next-start"})

	f.reopen()
	_, err := f.Marks.Set(t.Context(), "lock", []string{"a"})
	require.NoError(t, err)
	f.set("hideUngrouped", "false")
	f.set("alertSound", "false")
	f.set("deleteTo", "bin")
	f.expect(remove("c"), outcomes{"c": "done"})
	assert.Equal(t, bridge.PageState{Muted: true, BinEntries: 1, Executable: f.row("a").Log, Favorites: []string{"b"}, Locked: []string{"a"}},
		bridge.ReadPageState(f.home))
	f.expect(remove("a"), outcomes{"a": "skipped: locked"})
}

func TestASilentBridgeIsAnnouncedOnceAndStaysAWarningUntilItIsRemoved(t *testing.T) {
	t.Parallel()
	f := open(t, talk{ID: "a"})
	f.do(connect)
	stop := f.fakeHost()
	f.SetTimeouts(0, time.Millisecond)
	await := f.serve()
	warned := await("the warning", ofKind(keeper.EventWarned)).Warnings
	stop()
	f.reopen()
	assert.Equal(t, warned, f.overview().Warnings)
	assert.Equal(t, "warning-silent", warned[0].Code)

	require.NoError(t, f.Bridge.DismissWarnings(t.Context()))
	assert.Empty(t, f.overview().Warnings)
	f.do(disconnect)
	await("the record to clear", func(event keeper.Event) bool {
		require.NotEqual(t, keeper.EventWarned, event.Kind)
		return !strings.Contains(f.read(f.home.Keeper("warnings.json")), "warning-silent")
	})
}
