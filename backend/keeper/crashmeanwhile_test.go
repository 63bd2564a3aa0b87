package keeper_test

import (
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"dsh-keeper/backend/internal/dsh/rules"
	"dsh-keeper/backend/internal/testkit/dshtest"
)

// stopBefore leaves the disk as it is just before work's first step of this kind on a path with this ending.
func (f *fixture) stopBefore(kind, ending string, work func()) {
	var left disk
	heal := f.faults.Intercept(func(op, path string) error {
		if left == nil && op == kind && strings.HasSuffix(path, ending) {
			left = f.readDisk()
		}
		return nil
	})
	work()
	heal()
	require.NotNil(f.t, left)
	f.putDisk(f.readDisk(), left)
	f.reopen()
}

// sayInDSH starts DSH for one message.
func (f *fixture) sayInDSH(id, text string) {
	dsh := f.startDSH()
	dsh.Say(id, text)
	dsh.Stop()
}

func TestRecoveryKeepsTheCopyThatDSHWentOnWith(t *testing.T) {
	t.Parallel()
	f := twoWorkspaces(t, talk{ID: "a"})
	log := f.row("a").Log
	text := f.read(log)
	f.do(moveTo(f.folder("other"), "a"))
	f.write(log, text)
	require.True(t, f.killedIn(repair(), 2))
	f.sayInDSH("a", "Meanwhile")

	assert.Equal(t, outcomes{"a": "done: repair-used-meanwhile"}, f.runQueue())
	assert.Contains(t, f.promptsIn("a"), "Meanwhile")
	f.bootsAndAgrees()

	f.do(to("permanent", remove("a")))
	f.do(restore(f.entries()[0].Entry))
	assert.Equal(t, []string{"a"}, f.all(), "the other copy is whole")
}

func TestRecoveryDestroysNothingThatWasLockedMeanwhile(t *testing.T) {
	t.Parallel()
	f := open(t, talk{ID: "a"}, talk{ID: "sub", Owner: "a"})
	logs := f.logs()
	require.True(t, f.killedIn(to("permanent", remove("a")), 2))
	require.NoError(t, failureAmong(f.Marks.Set(t.Context(), "lock", []string{"sub"})))
	f.stopBefore("remove", "journal.json", func() { f.runQueue() })

	assert.Equal(t, outcomes{"a": "done: kept-used-meanwhile"}, f.runQueue())
	f.do(restore("a"))
	assert.Equal(t, logs, f.logs())
}

func TestAnInterruptedRewindLeavesTheFilesOfAConversationThatWentOn(t *testing.T) {
	t.Parallel()
	f := twoWorkspaces(t, editor...)
	files := dshtest.Checksums(t, f.folder("project"))
	dsh := f.startBridgedDSH()
	require.True(t, f.killedIn(rewindTo("a", 1), 1))
	reply, release := dshtest.Hang(dshtest.Text("Done."))
	dsh.Model().Next(reply)
	dsh.Prompt("a", "Take your time")
	dsh.Await("the turn", func() bool { return len(dsh.Model().Requests()) > 0 })
	assert.Equal(t, outcomes{"a": "queued: queued"}, f.runQueue())

	release()
	dsh.WaitIdle("a")
	dsh.Stop()
	f.reopen()
	assert.Equal(t, outcomes{"a": "done: append-lapsed"}, f.runQueue())
	assert.Equal(t, files, dshtest.Checksums(t, f.folder("project")))
	assert.NotContains(t, f.lines("a"), rules.MarkerText)
}

func TestAStageThatCannotBeReadIsNotTakenForAnEmptyOne(t *testing.T) {
	t.Parallel()
	if runtime.GOOS == "windows" {
		t.Skip("needs a link")
	}
	f := twoWorkspaces(t, talk{ID: "a"})
	require.True(t, f.killedIn(moveTo(f.folder("other"), "a"), 2))
	stages, err := filepath.Glob(f.home.Keeper("bin", ".stage-*"))
	require.NoError(t, err)
	// A link to itself fails every look, also for root.
	aside := filepath.Join(tempDir(t), "stage")
	require.NoError(t, os.Rename(stages[0], aside))
	require.NoError(t, os.Symlink(stages[0], stages[0]))
	assert.Equal(t, outcomes{"a": "failed: unfinished"}, f.runQueue())

	require.NoError(t, os.Remove(stages[0]))
	require.NoError(t, os.Rename(aside, stages[0]))
	assert.Equal(t, outcomes{"a": "done"}, f.runQueue())
	assert.Equal(t, f.folder("other"), *f.row("a").Cwd)
}

func TestAnInterruptedMoveEndsThoughASubagentWasRemovedMeanwhile(t *testing.T) {
	t.Parallel()
	f := twoWorkspaces(t, talk{ID: "a"}, talk{ID: "sub", Owner: "a"})
	subagent := f.dir("sub")
	require.True(t, f.killedIn(moveTo(f.folder("other"), "a"), 3))
	require.NoError(t, os.RemoveAll(subagent))

	assert.Equal(t, outcomes{"a": "done"}, f.runQueue())
	assert.Zero(t, f.queue().Interrupted)
}

func TestRecoveryKeepsAFileInTheBinWhileItsProjectIsAway(t *testing.T) {
	t.Parallel()
	f := twoWorkspaces(t, talk{ID: "a", Creates: []string{"made.txt"}})
	f.do(withFiles(remove("a")))
	f.stopBefore("write", "made.txt", func() { f.do(restore("a")) })
	require.NoError(t, os.Rename(f.folder("project"), f.folder("unplugged")))
	f.runQueue()
	assert.NoDirExists(t, f.folder("project"))

	require.NoError(t, os.Rename(f.folder("unplugged"), f.folder("project")))
	f.do(restore(f.entries()[0].Entry))
	assert.FileExists(t, f.folder("project/made.txt"))
}

func TestSnapshotsWaitForTheirConversationsRestore(t *testing.T) {
	t.Parallel()
	f := twoWorkspaces(t, snapshots...)
	logs := f.logs()
	f.do(cleanSnapshots)
	request := restore("a", f.entries()[0].Entry)
	f.do(remove("a"))
	dsh := f.startBridgedDSH()
	require.NoError(t, os.Rename(f.folder("project"), f.folder("away")))
	for _, item := range f.apply(request).Items {
		assert.Equal(t, "queued", item.Status)
	}
	dsh.Stop()
	require.NoError(t, os.Rename(f.folder("away"), f.folder("project")))
	f.runQueue()
	assert.Equal(t, logs, f.logs())
}

func TestARewindThatHadItsMarkerLeavesLaterFiles(t *testing.T) {
	t.Parallel()
	f := twoWorkspaces(t, editor...)
	made := f.folder("project/made.txt")
	text := f.read(made)
	f.stopBefore("replace", "session.jsonl.zstd", func() { f.do(rewindTo("a", 1)) })
	f.stopBefore("write", "manifest.json", func() { f.runQueue() })
	require.Contains(t, f.lines("a"), rules.MarkerText)
	f.write(made, text)

	assert.Equal(t, outcomes{"a": "done"}, f.runQueue())
	assert.FileExists(t, made)
}
