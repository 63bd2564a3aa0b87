package keeper_test

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"dsh-keeper/backend/internal/capability/rewind"
	"dsh-keeper/backend/internal/fsx"
	"dsh-keeper/backend/internal/testkit/dshtest"
)

func put(name, content string) dshtest.Reply {
	return dshtest.ToolCall("write", map[string]any{"file_path": name, "content": content})
}

func shell(command string) dshtest.Reply {
	return dshtest.ToolCall("bash", map[string]any{"command": command, "description": "Run it"})
}

func (f *fixture) queuedIn(id string) (texts []string) {
	require.NoError(f.t, f.Refresh(f.t.Context()))
	reading, err := f.Viewer.Read(f.t.Context(), id, nil)
	require.NoError(f.t, err)
	for _, queued := range reading.Outline().Queued {
		texts = append(texts, queued.Text)
	}
	return texts
}

func TestARewindInARealDSHThatTheUserGoesOnWorkingIn(t *testing.T) {
	t.Parallel()
	f := openHome(t, tempDir(t))
	dsh := f.startBridgedDSH()
	begin := func(files ...string) (id string, at func(string) string) {
		folder := tempDir(t)
		for _, name := range files {
			f.write(filepath.Join(folder, name), "the user's\n")
		}
		id = dsh.CreateSession(dshtest.NewSession{Cwd: folder})
		converse(dsh, id, "1")
		return id, func(name string) string { return filepath.Join(folder, name) }
	}
	saved := func(id string, turns int) {
		dsh.Await("the turns on disk", func() bool { return strings.Count(f.lines(id), `"turn/end"`) == turns })
	}
	// stopped has a second turn that the user stopped, with a follow-up still queued behind it.
	stopped := func() string {
		id, _ := begin()
		asked := len(dsh.Model().Requests())
		slow, release := dshtest.Hang(dshtest.Text("SAY-2"))
		defer release()
		dsh.Model().Next(slow)
		dsh.Prompt(id, "ASK-2")
		dsh.Await("the second turn", func() bool { return len(dsh.Model().Requests()) > asked })
		dsh.Prompt(id, "ASK-followup")
		dsh.Call("session.cancel", map[string]any{"sessionId": id}, nil)
		dsh.WaitIdle(id)
		dsh.Await("the follow-up on disk", func() bool { return slices.Equal([]string{"ASK-followup"}, f.queuedIn(id)) })
		return id
	}

	t.Log("a queued follow-up outlives a withdrawal of another turn, and goes with its own")
	id := stopped()
	withdraw := rewindTo(id, 1)
	withdraw.Rewind.Only = true
	f.expect(withdraw, outcomes{id: "done: rewind-branch"})
	resend := rewindTo(id, 2)
	resend.Rewind.Resend = &rewind.Resend{Text: "ASK-again"}
	preview, err := f.PreviewRewind(t.Context(), resend)
	require.NoError(t, err)
	require.Len(t, preview.Queued, 1)
	f.expect(resend, outcomes{id: "done: rewind-queued"})
	dsh.WaitIdle(id)
	assert.Equal(t, "ASK-again", lastRequest(t, dsh))

	t.Log("a turn that Stop left open is no obstacle once the user has gone on")
	id = stopped()
	converse(dsh, id, "4")
	saved(id, 3)
	f.do(rewindTo(id, 2))
	assert.Equal(t, "ASK-1 SAY-1", remembered(t, dsh, id))

	t.Log("a prompt between two files waits for the whole rewind, also for one that fails")
	for _, failure := range []error{nil, errors.New("disk full")} {
		id, at := begin()
		converse(dsh, id, "2", put("a.txt", "x"), put("b.txt", "x"))
		saved(id, 2)
		var once sync.Once
		restore := f.faults.Intercept(func(_, path string) (err error) {
			if filepath.Base(path) == "b.txt" {
				once.Do(func() {
					dsh.Model().Next(shell("ls > seen"), dshtest.Text("Seen."))
					dsh.Prompt(id, "ASK-meanwhile")
					err = failure
				})
			}
			return err
		})
		plan, err := f.Apply(t.Context(), rewindTo(id, 2), nil)
		restore()
		require.NoError(t, err)
		saved(id, 3)
		want := []string{"done", "seen\n", "ASK-1 SAY-1 ASK-meanwhile"}
		if failure != nil {
			want = []string{"failed", "a.txt\nb.txt\nseen\n", "ASK-1 SAY-1 ASK-2 SAY-2 ASK-meanwhile"}
		}
		assert.Equal(t, want, []string{plan.Items[0].Status, f.read(at("seen")), lastRequest(t, dsh)})
	}

	t.Log("the model must read again what it has forgotten reading, and can write again what it had made")
	for _, filesOnly := range []bool{false, true} {
		id, at := begin("read.txt")
		converse(dsh, id, "2", lookAt("read.txt"), put("new/deep/made.txt", "x"))
		saved(id, 2)
		request := rewindTo(id, 2)
		request.Rewind.FilesOnly = filesOnly
		f.do(request)
		if !fsx.CreationTime(at("")).IsZero() {
			assert.NoDirExists(t, at("new"))
		}
		converse(dsh, id, "3", put("read.txt", "unseen"), put("new/deep/made.txt", "again"))
		assert.Equal(t, []string{"the user's\n", "again"}, []string{f.read(at("read.txt")), f.read(at("new/deep/made.txt"))})
	}

	t.Log("only a file's own time proves that a command left it alone")
	id, at := begin("config.yml", "sed.txt", "other.txt")
	edit := func(name string) dshtest.Reply {
		return dshtest.ToolCall("edit", map[string]any{"file_path": name, "old_string": "the", "new_string": "a"})
	}
	converse(dsh, id, "2", shell("rm config.yml; sed -i s/user/cook/ sed.txt"), put("config.yml", "new"), put("fresh.txt", "new"),
		lookAt("sed.txt"), edit("sed.txt"), lookAt("other.txt"), edit("other.txt"))
	saved(id, 2)
	assert.Equal(t, outcomes{
		"config.yml": "skipped: rollback-command", "sed.txt": "skipped: rollback-command", "fresh.txt": "done: rollback-after-command", "other.txt": "done",
	}, fileOutcomes(f.do(rewindTo(id, 2)).Items[0]))
	f.do(withFiles(remove(id)))
	assert.FileExists(t, at("config.yml"))

	t.Log("a follow-up is taken back with DSH closed too")
	id = stopped()
	dsh.Kill()
	f.reopen()
	f.expect(rewindTo(id, 2), outcomes{id: "done: rewind-queued"})
	assert.Empty(t, f.queuedIn(id))
	dsh = f.startDSH()
	assert.Equal(t, "ASK-1 SAY-1", remembered(t, dsh, id))
}

func TestARewindThatFailsPutsBackEveryFileThatItCan(t *testing.T) {
	t.Parallel()
	f := open(t, talk{ID: "a"})
	f.turn("a", 2, func(turn *liveTurn) {
		for _, name := range []string{"1.txt", "2.txt", "3.txt"} {
			turn.create(name)
		}
	})
	at := func(name string) string { return filepath.Join(*f.row("a").Cwd, name) }
	first, second, third := at("1.txt"), at("2.txt"), at("3.txt")
	defer f.faults.Intercept(func(_, path string) error {
		if path != third {
			return nil
		}
		return errors.Join(os.ErrPermission, os.WriteFile(second, []byte("mine"), 0o600))
	})()
	f.expect(rewindTo("a", 2), outcomes{"a": "failed: unfinished"})
	assert.Equal(t, []string{"made\n", "mine", "made\n"}, []string{f.read(first), f.read(second), f.read(third)})
}

func TestFilesAloneDoNotGoBackWithoutAHold(t *testing.T) {
	t.Parallel()
	f, clean, _, _ := wrecked(t)
	filesOnly := rewindTo("a", 2)
	filesOnly.Rewind.FilesOnly = true
	defer f.fakeHost()()
	f.expect(filesOnly, outcomes{"a": "skipped: never-queued"})
	assert.FileExists(t, clean)
}
