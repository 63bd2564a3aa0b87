package rollback

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"dsh-keeper/backend/internal/bridge"
	"dsh-keeper/backend/internal/store/snapshot"
	"dsh-keeper/backend/internal/testkit/dshtest"
)

func readCall(name string) dshtest.Reply { return dshtest.ToolCall("read", object{"file_path": name}) }

func writeCall(name, content string) dshtest.Reply {
	return dshtest.ToolCall("write", object{"file_path": name, "content": content})
}

func editCall(name, from, to string) dshtest.Reply {
	return dshtest.ToolCall("edit", object{"file_path": name, "old_string": from, "new_string": to})
}

func TestWhatRealDSHChangedComesBackWithSnapshotsAndWithout(t *testing.T) {
	t.Parallel()
	dshtest.Installed(t)
	w := newWorld(t)
	originals := map[string]string{
		"crlf.txt": withCRLF(numbered(20)), "mixed.txt": "one\r\ntwo\nthree\r\n", "bom.txt": byteOrderMark + "one\ntwo\n",
		"dollar.txt": numbered(9) + "cost $& $1\n" + numbered(9) + "free\n", "shared.txt": numbered(20),
		"code.txt": "one\r\ntwo\r\n", "editor.txt": "one\r\ntwo\r\n", "written.txt": byteOrderMark + "one\r\ntwo",
		"new/made.txt": gone, "child.txt": gone, "coded.txt": gone,
	}
	for name, content := range originals {
		w.put(name, content)
	}
	require.NoError(t, bridge.Install(w.home))
	dsh := dshtest.Start(t, w.home.Dir)
	talk := func(preset string, replies ...dshtest.Reply) string {
		id := dsh.CreateSession(dshtest.NewSession{Cwd: w.project, Preset: preset})
		dsh.Model().Next(replies...)
		dsh.Say(id, "Change the "+preset+" files")
		return id
	}
	editor := func(arguments object) dshtest.Reply {
		arguments["path"] = w.path("editor.txt")
		return dshtest.ToolCall("str_replace_editor", arguments)
	}
	standard := talk("standard",
		readCall("crlf.txt"), editCall("crlf.txt", "line 07\nline 08", "seven"), editCall("crlf.txt", "absent", "fails"),
		readCall("mixed.txt"), editCall("mixed.txt", "two", "2"), readCall("bom.txt"), editCall(w.path("bom.txt"), "two", "2"),
		readCall("dollar.txt"), editCall("dollar.txt", "cost $& $1", "free"), readCall("shared.txt"), editCall("shared.txt", "line 01", "ours"),
		readCall("written.txt"), writeCall("written.txt", "three\n"), writeCall("new/made.txt", "made\n"),
		dshtest.ToolCall("subagent", object{"description": "Write", "prompt": "Write it.", "run_in_background": false}),
		writeCall("child.txt", "by the subagent\n"))
	code := talk("code", dshtest.ToolCall("run_code", object{"description": "Edit", "code": `
		await tools.read({ file_path: 'code.txt' })
		await tools.edit({ file_path: 'code.txt', old_string: 'two', new_string: '2' })
		await tools.write({ file_path: 'coded.txt', content: 'coded' })`}))
	minimal := talk("minimal", editor(object{"command": "view"}),
		editor(object{"command": "str_replace", "old_str": "two", "new_str": "2"}), editor(object{"command": "insert", "insert_line": 1, "new_str": "1.5"}))
	talk("standard", readCall("shared.txt"), editCall("shared.txt", "line 18", "theirs"))
	dsh.Stop()

	plans := func() (said, outcomes map[string]string) {
		said, outcomes = map[string]string{}, map[string]string{}
		for _, id := range []string{standard, code, minimal} {
			for _, file := range w.plan(id, w.prompts(id)[1]).Files {
				said[file.Name], outcomes[file.Name] = summary(file), w.outcome(file)
			}
		}
		return said, outcomes
	}
	want := map[string]string{}
	for name := range originals {
		want[name] = "exact ticked"
	}
	want["shared.txt"], originals["shared.txt"] = "exact ticked checkpoint-merged", strings.Replace(numbered(20), "line 18", "theirs", 1)
	// A program can reach files past DSH's tools, so nothing proves that this one did not exist before.
	want["coded.txt"] = "approximate ticked rollback-after-command"
	said, outcomes := plans()
	assert.Equal(t, want, said)
	assert.Equal(t, originals, outcomes)

	folders, err := filepath.Glob(filepath.Join(w.home.Sessions(), "*", "*", snapshot.FolderName))
	require.NoError(t, err)
	require.Len(t, folders, 5, "the subagent has snapshots of its own")
	for _, folder := range folders {
		records, err := snapshot.Read(folder)
		require.NoError(t, err)
		for _, record := range records {
			assert.Equal(t, 1, record.Turn)
			assert.Positive(t, record.Seq)
			assert.NotEmpty(t, record.After.Sum)
		}
		require.NoError(t, os.RemoveAll(folder))
	}
	want["written.txt"], want["shared.txt"] = "approximate rollback-spelling", "approximate rollback-changed-by rollback-keeps-later"
	originals["written.txt"] = "one\ntwo\n"
	for _, edited := range []string{"bom.txt", "crlf.txt", "dollar.txt", "editor.txt", "mixed.txt"} {
		want[edited] = textOnly
	}
	want["code.txt"] = "approximate ticked rollback-after-command rollback-text-only"
	// DSH's edit drops these two things, and its log has no trace of them.
	originals["bom.txt"], originals["mixed.txt"] = "one\ntwo\n", "one\r\ntwo\r\nthree\r\n"
	said, outcomes = plans()
	assert.Equal(t, want, said)
	assert.Equal(t, originals, outcomes)
}

func TestBinaryAndGBKFilesComeBackThroughTheHook(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	a := w.agent("talk", nobody)
	point := a.prompt()
	originals := map[string]string{"picture.png": "\x89PNG\r\n\x1a\n\x00\xff\xfe", "gbk.txt": "\xd6\xd0\xce\xc4\r\n", "run.sh": "\x00exit\n"}
	var writes []dshtest.HookedWrite
	for name, content := range originals {
		w.put(name, content)
		write := dshtest.HookedWrite{Turn: 1, Seq: a.seq, Time: w.tick(), CallID: fmt.Sprint("call-", name), Path: w.path(name)}
		if name != "run.sh" {
			write.Content = []byte("text\n")
		}
		writes = append(writes, write)
	}
	require.NoError(t, os.Chmod(w.path("run.sh"), 0o750))
	script, err := os.Stat(w.path("run.sh"))
	require.NoError(t, err)
	dshtest.WriteThroughHooks(t, w.home.Dir, a.id, writes...)

	outcomes := map[string]string{}
	for _, file := range w.plan(a.id, point).Files {
		assert.Equal(t, "exact ticked", summary(file))
		diff, _ := file.Diff()
		assert.Empty(t, diff)
		if outcomes[file.Name] = w.outcome(file); file.Name == "run.sh" {
			assert.Equal(t, script.Mode().Perm(), file.Step.Mode)
		}
	}
	assert.Equal(t, originals, outcomes)
}
