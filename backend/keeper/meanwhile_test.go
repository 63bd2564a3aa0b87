package keeper_test

import (
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"dsh-keeper/backend/internal/testkit/dshtest"
)

// before does the user's work once, just before the first step of this kind on a path with this ending.
func (f *fixture) before(kind, ending string, work func()) {
	done := false
	f.t.Cleanup(f.faults.Intercept(func(op, path string) error {
		if !done && op == kind && strings.HasSuffix(path, ending) {
			done = true
			work()
		}
		return nil
	}))
	f.t.Cleanup(func() { assert.True(f.t, done, "the step never came") })
}

// delegate has "a" start a subagent, and gives the way in which the user writes to that.
func (f *fixture) delegate(dsh *dshtest.DSH) (say func(text string)) {
	awaitReplies := func(count int) {
		dsh.Await("both to be idle", func() bool {
			return len(dsh.Model().Requests()) >= count && !slices.ContainsFunc(dsh.Sessions(), func(s dshtest.Session) bool { return s.Running })
		})
	}
	dsh.Model().Next(dshtest.ToolCall("subagent", map[string]any{"description": "Look", "prompt": "Look around", "run_in_background": true}))
	dsh.Say("a", "Delegate")
	awaitReplies(3)
	ids := slices.DeleteFunc(f.all(), func(id string) bool { return id == "a" })
	require.Len(f.t, ids, 1)
	return func(text string) {
		replies := len(dsh.Model().Requests())
		dsh.Call("subagent.prompt", map[string]any{
			"parentSessionId": "a", "childSessionId": ids[0], "mode": "continuable",
			"content": []map[string]string{{"type": "text", "text": text}},
		}, nil)
		awaitReplies(replies + 1)
	}
}

func workOnGoal(dsh *dshtest.DSH, id string) {
	replies := len(dsh.Model().Requests())
	dsh.Command(id, "/goal Port the parser")
	dsh.Await("a round", func() bool { return len(dsh.Model().Requests()) > replies })
	dsh.Command(id, "/goal pause")
	dsh.WaitIdle(id)
}

func TestAMessageSentWhileAMoveCopiesIsKept(t *testing.T) {
	t.Parallel()
	for name, dshStays := range map[string]bool{"DSH stays": true, "DSH comes and goes": false} {
		t.Run(name, func(t *testing.T) {
			f := twoWorkspaces(t, talk{ID: "a"})
			var dsh *dshtest.DSH
			heal := f.faults.Intercept(func(op, path string) error {
				if dsh == nil && op == "write" && strings.HasSuffix(path, "keeper-moves.json") {
					if dsh = f.startDSH(); !dshStays {
						dsh.Say("a", "Meanwhile")
						dsh.Stop()
					}
				}
				return nil
			})
			result := outcomesOf(f.apply(moveTo(f.folder("other"), "a")).Items)
			heal()
			if dshStays {
				assert.Equal(t, outcomes{"a": "queued: queued-dsh-started"}, result)
				dsh.Say("a", "Meanwhile")
				dsh.Stop()
			} else {
				assert.Equal(t, outcomes{"a": "skipped: changed-since-preview"}, result)
			}
			f.reopen()
			f.runQueue()
			assert.Contains(t, f.promptsIn("a"), "Meanwhile")
			assert.Equal(t, f.folder("project"), *f.row("a").Cwd)
		})
	}
}

func TestAQueuedDeleteLapsesOverAGoalOrAMessageToASubagent(t *testing.T) {
	t.Parallel()
	f := open(t, talk{ID: "a"})
	dsh := f.startDSH()
	sayToSubagent := f.delegate(dsh)
	goal := dsh.CreateSession(dshtest.NewSession{Cwd: f.folder("project")})
	dsh.Say(goal, "Hello")
	f.expect(to("permanent", remove("a", goal)), outcomes{"a": waitsForDSH, goal: waitsForDSH})
	sayToSubagent("Meanwhile")
	workOnGoal(dsh, goal)
	dsh.Stop()
	f.reopen()
	assert.Equal(t, outcomes{"a": "skipped: lapsed-prompt", goal: "skipped: lapsed-prompt"}, f.runQueue())
	assert.Len(t, f.all(), 3)
}

func TestAConversationThatBeganWithAGoalIsNotTakenForEmpty(t *testing.T) {
	t.Parallel()
	f := open(t, talk{ID: "a"})
	dsh := f.startDSH()
	id := dsh.CreateSession(dshtest.NewSession{Cwd: tempDir(t)})
	workOnGoal(dsh, id)
	dsh.Stop()
	f.reopen()
	assert.Equal(t, "ungrouped: archive", f.advice()[id])
}

func TestAMessageToASubagentOutdatesThePreviewOfADelete(t *testing.T) {
	t.Parallel()
	f := open(t, talk{ID: "a"}, talk{ID: "sub", Owner: "a"})
	request := to("permanent", remove("a"))
	key := f.preview(request).Items[0].Key
	f.promptUncached("sub")
	f.reopen()
	plan, err := f.Confirm(t.Context(), request, []string{key}, nil)
	require.NoError(t, err)
	assert.Equal(t, outcomes{"a": "skipped: changed-since-preview"}, outcomesOf(plan.Items))
}

func TestABridgedDeletePassesOverWhatIsUsedBeforeItsTurn(t *testing.T) {
	t.Parallel()
	f := open(t, talk{ID: "a", Open: true}, talk{ID: "prompted"}, talk{ID: "goal"}, talk{ID: "future"}, talk{ID: "unused", Open: true})
	require.NoError(t, os.Chtimes(f.row("future").Log, time.Time{}, time.Now().Add(time.Hour)))
	dsh := f.startBridgedDSH()
	f.before("move", f.dir("a"), func() {
		dsh.Say("prompted", "Meanwhile")
		dsh.Say("future", "Meanwhile")
		workOnGoal(dsh, "goal")
	})
	const used = "skipped: changed-since-preview"
	f.expect(to("permanent", remove("a", "prompted", "goal", "future", "unused")),
		outcomes{"a": "done", "prompted": used, "goal": used, "future": used, "unused": "done"})
	assert.Contains(t, f.promptsIn("prompted"), "Meanwhile")
}

func TestAMessageSentWhileADeleteStagesItsFilesIsKept(t *testing.T) {
	t.Parallel()
	f := twoWorkspaces(t, talk{ID: "a", Creates: []string{"made.txt"}})
	f.before("write", "old0", func() { f.promptUncached("a") })
	f.expect(to("permanent", withFiles(remove("a"))), outcomes{"a": "skipped: changed-since-preview"})
	assert.FileExists(t, f.folder("project/made.txt"))
}

func TestARewindLeavesAFileThatIsSavedAtTheLastMoment(t *testing.T) {
	t.Parallel()
	for step, name := range map[string]string{"replace": "edited.txt", "remove": "made.txt"} {
		t.Run(step, func(t *testing.T) {
			f := twoWorkspaces(t, editor...)
			path := f.folder("project/" + name)
			want := dshtest.Checksums(t, f.folder("project"))
			f.before(step, path, func() { require.NoError(t, os.WriteFile(path, []byte("saved meanwhile"), 0o600)) })
			f.expect(rewindAll, outcomes{"a": "failed: file-changed-meanwhile"})
			assert.Equal(t, "saved meanwhile", f.read(path))
			got := dshtest.Checksums(t, f.folder("project"))
			want[name] = got[name]
			assert.Equal(t, want, got)
		})
	}
}
