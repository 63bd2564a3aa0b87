package keeper_test

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"dsh-keeper/backend/internal/dsh/sessionlog"
	"dsh-keeper/backend/internal/testkit/dshtest"
)

// worktreeHome has idle conversations of DSH 0.2: "maker" made a worktree, "heir" only inherited it, and the one that
// "tidy" made is gone.
type worktreeHome struct {
	*fixture
	worktree string
	dsh      *dshtest.Script
}

func openWithWorktree(t *testing.T) *worktreeHome {
	dshtest.Installed(t)
	folder := tempDir(t)
	var talks []talk
	for i, id := range []string{"maker", "heir", "tidy"} {
		talks = append(talks, talk{ID: id, Title: id, Turns: 1, Format: 4, Idle: time.Duration(400-i) * day, Folder: "unlisted", Ungrouped: true})
	}
	w := &worktreeHome{fixture: open(t, talks...), worktree: filepath.Join(folder, ".agents", "worktrees", "fix")}
	w.write(filepath.Join(w.worktree, ".env"), "KEY=mine")
	created := func(path string) string {
		data, err := json.Marshal(map[string]string{"path": path, "branch": "fix", "baseCommit": "abc", "repositoryRoot": folder})
		require.NoError(t, err)
		return fmt.Sprintf(`{"type":"plugin:worktree/created","seq":90,"time":1,"ignorable":true,"data":%s}`+"\n", data)
	}
	for id, lines := range map[string]string{
		"maker": created(w.worktree) + created(w.worktree+"-second"),
		"heir":  created(w.worktree) + `{"type":"session/end-seed","seq":91,"time":1,"data":{"inherited":true}}` + "\n",
		"tidy":  created(w.worktree + "-gone"),
	} {
		log := w.row(id).Log
		before, err := os.Stat(log)
		require.NoError(t, err)
		w.write(log, string(sessionlog.AppendFrame([]byte(w.read(log)), []byte(lines))))
		require.NoError(t, os.Chtimes(log, before.ModTime(), before.ModTime()))
	}
	// Logs that grow would pass for a running DSH.
	w.reopen()
	return w
}

func (w *worktreeHome) start() *worktreeHome {
	w.dsh = w.startSecondGeneration("maker", "heir", "tidy")
	w.dsh.Do(`void dsh.worktrees.set('maker', %q)`, w.worktree)
	return w
}

func (w *worktreeHome) requireKept(archived ...string) {
	w.t.Helper()
	require.FileExists(w.t, filepath.Join(w.worktree, ".env"))
	require.ElementsMatch(w.t, archived, w.registry().Archived)
}

var archiveByHand = asked{Action: "archive", IDs: []string{"maker"}, RemoveWorktrees: true}

func TestIdleAndScheduledArchivesLeaveOutAConversationWithAWorktree(t *testing.T) {
	t.Parallel()
	w := openWithWorktree(t).start()
	idle := asked{Action: "archive", IdleMs: day.Milliseconds(), RemoveWorktrees: true}
	w.expect(idle, outcomes{"maker": "skipped: has-worktree", "heir": "done", "tidy": "done"})
	w.requireKept("heir", "tidy")
	assert.Equal(t, `["archive heir"]`, w.dsh.Do("dsh.steps"), "DSH hears of an archive that can cost nothing")

	w.do(unarchive("heir"))
	w.set("autoArchiveMaxPerRun", "1")
	assert.Equal(t, "exempt: has-worktree", w.eligibility()["maker"])
	w.expect(asked{Action: "auto-archive", IDs: []string{"maker"}}, outcomes{"maker": "skipped: has-worktree"})
	w.requireKept("tidy")
}

func TestAConversationWithAWorktreeTakesNoPlaceInARun(t *testing.T) {
	t.Parallel()
	w := openWithWorktree(t)
	w.set("autoArchiveMaxPerRun", "1")
	w.expect(autoRun, outcomes{"heir": "done"})
}

func TestAnArchiveByHandSaysThatItMayCostTheWorktree(t *testing.T) {
	t.Parallel()
	w := openWithWorktree(t)
	harmless := w.preview(archiveByHand).Items
	assert.Equal(t, outcomes{"maker": "planned"}, outcomesOf(harmless), "a stopped DSH removes nothing")

	w.start()
	stale, err := w.Confirm(t.Context(), archiveByHand, []string{harmless[0].Key}, nil)
	require.NoError(t, err)
	assert.Equal(t, outcomes{"maker": "skipped: changed-since-preview"}, outcomesOf(stale.Items))
	w.expect(asked{Action: "archive", IDs: []string{"maker", "tidy"}, OfferUndo: true},
		outcomes{"maker": "skipped: worktree-unasked", "tidy": "done"})
	warned := w.preview(archiveByHand).Items
	assert.Equal(t, outcomes{"maker": "planned: worktree-forfeited"}, outcomesOf(warned))
	assert.Contains(t, *warned[0].Reason, w.worktree+" ")
	w.requireKept("tidy")

	done, err := w.Confirm(t.Context(), archiveByHand, []string{warned[0].Key}, nil)
	require.NoError(t, err)
	assert.Equal(t, outcomes{"maker": "done: worktree-forfeited"}, outcomesOf(done.Items))
	assert.Nil(t, done.Undo)
	assert.NoDirExists(t, w.worktree)
}

func TestAnArchiveThatNobodyIsWarnedOfKeepsTheWorktree(t *testing.T) {
	t.Parallel()
	w := openWithWorktree(t).start()
	w.dsh.Do(`dsh.registry.pinSession('maker')`)
	stop := dshtest.FakeHost(t, w.home.Dir)
	request := archiveByHand
	request.OfferUndo = true
	assert.Equal(t, "queued", w.apply(request).Items[0].Status)
	stop()
	assert.Equal(t, outcomes{"maker": "done"}, w.runQueue())
	w.requireKept("maker")
	assert.Equal(t, "[]", w.dsh.Do("dsh.registry.pinnedSessionIds"))

	w.do(undoing(w.do(unarchive("maker")).Undo))
	w.requireKept("maker")

	zip := w.export("maker")
	w.do(remove("maker"))
	w.requireKept()
	w.do(restore("maker"))
	w.requireKept("maker")

	w.do(remove("maker"))
	w.do(asked{Action: "import", Source: zip})
	w.requireKept("maker")

	w.do(unarchive("maker"))
	assert.Equal(t, "archive", w.do(clean("maker")).Items[0].Action)
	w.requireKept("maker")

	w.do(unarchive("maker"))
	w.dsh.Do(`delete dsh.registry.setState`)
	assert.Equal(t, "bridge-cannot-keep-worktree", w.expect(archive("maker"), outcomes{"maker": "queued: queued"}).Items[0].Why.Cause.Code)
	w.requireKept()
}
