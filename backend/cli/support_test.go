package cli

import (
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"dsh-keeper/backend/internal/capability/sample"
	"dsh-keeper/backend/internal/testkit/dshtest"
)

func TestTheBridgesStateShowsWithDSHStopped(t *testing.T) {
	s := newShell(t)
	assert.Equal(t, "absent", s.json("host", "bridge").Str)
	s.json("bridge install --yes", "")
	assert.Equal(t, `["stopped","current"]`, s.json("bridge status", "[state,bridge]").Raw)
	_, stdout, _ := s.run("host")
	assert.Contains(t, stdout, "installed and up to date")

	if runtime.GOOS != "linux" {
		t.Skip("only Linux gives a test a Trash of its own")
	}
	status, stdout, _ := s.run("self-test --json")
	assert.Equal(t, exitError, status)
	assert.Equal(t, `["recycle","bridge"]`, gjson.Get(stdout, "items.#.id").Raw)
	assert.Equal(t, "self-test-no-dsh", gjson.Get(stdout, "items.1.why.code").Str)
}

func TestShowFindsADeletedConversationByTheStartOfEitherID(t *testing.T) {
	s := newShell(t)
	s.json("delete old aa2 --to bin --yes", "")
	entry := s.json("bin list", `entries.#(id=="session-old").entry`).Str
	for typed, want := range map[string]string{entry[:7]: "session-old", "ol": "session-old", "aa2": "session-aa2", "aa": "session-aa1"} {
		assert.Equal(t, want, s.json("show "+typed, "conversation.id").Str, typed)
	}
}

func TestTheLogHasIDsAndCodesButNoPlantedWord(t *testing.T) {
	const word, first, second = "zebraplant", "session-0a1b2c3d-0000-4000-8000-000000000001", "session-9a1b2c3d-0000-4000-8000-000000000002"
	dshtest.IsolateUser(t)
	dir := filepath.Join(t.TempDir(), word)
	home, err := sample.Build(dir, sample.Spec{
		Workspaces: []string{word},
		Conversations: []sample.Conversation{
			{ID: first, Title: word + " one", Turns: 2, Snapshots: 1, Creates: []string{word + ".txt"}},
			{ID: second, Title: word + " two"}, {ID: word + "-id", Title: word + " three", Ungrouped: true},
		},
		Files: map[string]string{"sessions/--" + word + "--/" + word + "/notes.txt": word, "keeper/bin/" + word + " broken/manifest.json": word},
	})
	require.NoError(t, err)
	t.Setenv("DSH_HOME", home)
	logged := func() string {
		_, stdout, _ := runOn(Desktop{}, "log --lines 1000 --json")
		text, _ := os.ReadFile(gjson.Get(stdout, "path").Str)
		assert.EqualValues(t, strings.Count(string(text), "\n"), gjson.Get(stdout, "lines.#").Int())
		return string(text)
	}
	for _, line := range []string{"list", "search " + word, "archive 0a1b", "uninstall --bin-entries"} {
		runOn(Desktop{}, line)
	}
	require.Empty(t, logged(), "reading and previews are not logged")

	run := func(lines ...string) {
		for _, line := range lines {
			_, stdout, stderr := runOn(Desktop{}, strings.ReplaceAll(line, "@", word))
			assert.Contains(t, stdout+stderr, word, "%s had no planted word to leak", line)
		}
	}
	t.Chdir(dir)
	run("favorite 9a1b", "delete 9a1b --yes", "archive 0a1b @-typed --yes", "export --all --out @.zip", "export --all --out @.zip",
		"rewind 0a1b --turn 2 --resend @ --yes", "rewind 0a1b --message @ --yes", "handover 0a1b --start --yes", "move 0a1b --to @-gone --yes",
		"delete 0a1b --with-files --to bin --yes", "uninstall --yes --restore-bin", "clean --to bin --yes", "bin empty --yes",
		"import @-missing.zip --yes", "import @.zip --yes", "show @-nobody", "list --workspace @-none", "queue cancel @",
		"config set autoArchiveProtectWorkspaces @", "config set @ 1", "config set deleteTo @", "list --home @-nowhere")
	require.NoError(t, os.WriteFile(filepath.Join(home, "storages", "workspace.json"), []byte(word), 0o600))
	run("unarchive 0a1b --yes", "repair --all --yes")

	log := logged()
	assert.NotContains(t, log, word)
	for _, want := range []string{
		`by=archive pid=\d+ action=archive done=1 skipped=1`, "version=dev", "action=delete id=" + first + " status=done went=bin",
		"id=" + second + ` status=skipped why=\S*favorite`, "ERROR msg=failed .* error=not-found", "key=autoArchiveProtectWorkspaces",
	} {
		assert.Regexp(t, want, log)
	}
}
