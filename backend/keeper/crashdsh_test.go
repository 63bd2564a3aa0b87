package keeper_test

import (
	"context"
	"encoding/json"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"dsh-keeper/backend/internal/capability/rewind"
	"dsh-keeper/backend/internal/dsh/layout"
	"dsh-keeper/backend/internal/dsh/rules"
	"dsh-keeper/backend/internal/fsx"
	"dsh-keeper/backend/internal/testkit/dshtest"
	"dsh-keeper/backend/keeper"
)

const victimVariable = "KEEPER_TEST_VICTIM"

// victim is a process that makes a change, and is killed just before its numbered rename.
type victim struct {
	Home, User string
	Request    asked
	BeforeMove int
}

// A victim is the test binary run again.
func init() {
	var v victim
	if json.Unmarshal([]byte(os.Getenv(victimVariable)), &v) != nil {
		return
	}
	dying := fsx.Writer{Before: func(op, _ string) error {
		if op == "move" {
			if v.BeforeMove--; v.BeforeMove == 0 {
				self, _ := os.FindProcess(os.Getpid())
				_, _ = os.Stdout.WriteString("killed")
				_ = self.Kill()
				select {}
			}
		}
		return nil
	}}
	service, err := keeper.OpenFor(userIn(v.User), layout.Home{Dir: v.Home, Writer: dying})
	if err == nil {
		_, err = service.Apply(context.Background(), v.Request.typed(service), nil)
	}
	if err != nil {
		panic(err)
	}
	os.Exit(0)
}

// killedIn says whether the change came as far as that rename.
func (f *fixture) killedIn(request asked, beforeMove int) bool {
	self, err := os.Executable()
	require.NoError(f.t, err)
	order, err := json.Marshal(victim{f.home.Dir, f.user, request, beforeMove})
	require.NoError(f.t, err)
	command := exec.Command(self)
	command.Env = append(os.Environ(), victimVariable+"="+string(order), "GORACE=atexit_sleep_ms=0")
	output, err := command.CombinedOutput()
	killed := string(output) == "killed"
	require.Equal(f.t, killed, err != nil, string(output))
	f.reopen()
	return killed
}

// bootCopy starts DSH on a copy of the home, because DSH writes to the one that it starts on.
func (f *fixture) bootCopy(story string) {
	home := tempDir(f.t)
	require.NoError(f.t, os.CopyFS(home, os.DirFS(f.home.Dir)))
	dsh, err := dshtest.TryStart(f.t, home)
	require.NoError(f.t, err, story)
	dsh.Kill()
	f.t.Log("DSH started")
}

func TestDSHStartsAndIsUsedBetweenAKillAndItsRecovery(t *testing.T) {
	t.Parallel()
	f := twoWorkspaces(t, talk{ID: "a", Creates: []string{"made.txt"}}, talk{ID: "sub", Owner: "a"}, talk{ID: "b"})
	made, events := f.read(f.folder("project/made.txt")), f.eventsAnywhere()
	for _, change := range []struct {
		request    asked
		beforeMove int
		// listed is what DSH shows while the change is half done, and then what there is once it is finished.
		listed, finished []string
	}{
		{withFiles(moveTo(f.folder("other"), "a")), 2, []string{"b", "sub"}, []string{"a", "b", "sub"}},
		{withFiles(remove("a")), 2, []string{"b", "sub"}, []string{"b"}},
		{restore("a"), 2, []string{"a", "b"}, []string{"a", "b", "sub"}},
	} {
		require.True(t, f.killedIn(change.request, change.beforeMove))
		dsh := f.startDSH()
		var listed []string
		for _, session := range dsh.Sessions() {
			listed = append(listed, session.ID)
		}
		assert.ElementsMatch(t, change.listed, listed)
		dsh.Say("b", "Meanwhile")
		assert.Equal(t, outcomes{"a": waitsForDSH}, f.runQueue())
		dsh.Stop()
		assert.Equal(t, outcomes{"a": "done"}, f.runQueue())
		assert.Equal(t, change.finished, f.all())
	}
	dsh := f.startDSH()
	f.agreesWith(dsh)
	assert.Equal(t, []string{"a"}, f.registry().ByPath(f.folder("other")).SessionIDs)
	assert.Equal(t, made, f.read(f.folder("other/made.txt")))
	assert.Equal(t, events["a"]+events["sub"], f.eventsAnywhere()["a"]+f.eventsAnywhere()["sub"])
	assert.GreaterOrEqual(t, strings.Count(f.lines("b"), "Meanwhile"), 3)
	assert.Empty(t, f.findings())
}

func TestABridgedDSHOutlivesAKeeperKilledAtAnyRename(t *testing.T) {
	t.Parallel()
	f := twoWorkspaces(t, talk{ID: "first"}, talk{ID: "a", Creates: []string{"made.txt"}}, talk{ID: "sub", Owner: "a"})
	dsh := f.startBridgedDSH()
	events := f.eventsAnywhere()
	for _, change := range [][2]asked{
		{withFiles(remove("a")), restore("a")},
		{withFiles(moveTo(f.folder("other"), "a")), withFiles(moveTo(f.folder("project"), "a"))},
	} {
		done := 0
		for rename := 1; f.killedIn(change[0], rename); rename++ {
			// DSH lets go of what it held for the dead Keeper a moment later.
			dsh.Await("the journal to be finished", func() bool { f.runQueue(); return f.queue().Interrupted == 0 })
			f.agreesWith(dsh)
			isDone := !fsx.Exists(f.folder("project/made.txt"))
			for _, id := range []string{"a", "sub"} {
				require.Equal(t, isDone, listedBy(dsh, id).Cwd != f.folder("project"), "%s, rename %d", id, rename)
			}
			if isDone {
				done++
				f.do(change[1])
			}
			require.Equal(t, events, f.eventsAnywhere(), "rename %d", rename)
			require.Contains(t, f.registry().ByPath(f.folder("project")).SessionIDs, "a")
		}
		assert.Greater(t, done, 1)
		f.do(change[1])
	}
	earlier := len(dsh.History("a"))
	dsh.Say("a", "Still there?")
	assert.Greater(t, len(dsh.History("a")), earlier)
	assert.Empty(t, f.findings())
}

func TestAResendThatFailsAfterTheMarkerSaysSoAndKeepsTheRewind(t *testing.T) {
	t.Parallel()
	f := open(t, talk{ID: "a", Turns: 2, Creates: []string{"made.txt"}})
	dsh, resend := f.startBridgedDSH(), rewindTo("a", 1)
	resend.Rewind.Resend = &rewind.Resend{Text: "Again"}
	// The journal goes after the marker and before the message, which an archived conversation does not take.
	restoreDisk := f.faults.Intercept(func(op, path string) error {
		if op == "remove" && path == f.home.Keeper("journal.json") {
			dsh.Call("workspace.archiveSession", map[string]string{"sessionId": "a"}, nil)
		}
		return nil
	})
	item := f.expect(resend, outcomes{"a": "failed: rewind-not-sent"}).Items[0]
	restoreDisk()
	assert.Equal(t, "bridge-prompt-archived", item.Why.Cause.Code)
	assert.Equal(t, outcomes{"made.txt": "done"}, fileOutcomes(item))
	assert.Empty(t, f.runQueue(), "nothing sends it later")
	assert.Empty(t, dsh.Model().Requests())
	assert.Equal(t, 1, strings.Count(f.lines("a"), rules.MarkerText))
	assert.False(t, slices.Contains(f.promptsIn("a"), "Again"))

	f.do(restore(f.entries()[0].Entry))
	assert.FileExists(t, f.folder("project/made.txt"))
}
