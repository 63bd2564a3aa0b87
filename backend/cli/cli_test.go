package cli

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"dsh-keeper/backend/internal/capability/sample"
	"dsh-keeper/backend/internal/testkit/dshtest"
)

// shell runs commands on a temporary home.
type shell struct {
	t    *testing.T
	home string
}

func TestMain(m *testing.M) { os.Exit(dshtest.RunIsolated(m)) }

func newShell(t *testing.T) shell {
	dshtest.IsolateUser(t)
	home, err := sample.Build(t.TempDir(), sample.Spec{Conversations: []sample.Conversation{
		{ID: "session-aa1", Title: "销售\x1b[2J report", Snapshots: 2}, {ID: "session-aa2", Idle: time.Hour},
		{ID: "session-old", Archived: true}, {ID: "sub", Owner: "session-old"}, {ID: "loose", Ungrouped: true, Idle: time.Hour},
	}})
	require.NoError(t, err)
	return shell{t, home}
}

func (s shell) run(line string) (status int, stdout, stderr string) {
	var out, errs bytes.Buffer
	status = Desktop{}.Run(append([]string{"--home", s.home}, strings.Fields(line)...), &out, &errs)
	return status, out.String(), errs.String()
}

// json runs a command that must succeed, and picks from its output.
func (s shell) json(line, path string) gjson.Result {
	s.t.Helper()
	status, stdout, stderr := s.run(line + " --json")
	require.Zero(s.t, status, "%s: %s%s", line, stdout, stderr)
	require.True(s.t, json.Valid([]byte(stdout)), stdout)
	return gjson.Get(stdout, path)
}

func TestJSONHasThePromisedFields(t *testing.T) {
	s := newShell(t)
	s.json("delete old --to bin --yes", "")
	for _, c := range []struct{ line, path, fields string }{
		{"list", "conversations.0", "id title cwd workspace archived pinned favorite locked blank origin parent format bytes files createdAt lastActivityAt log problem"},
		{"check", "findings.0", "kind id path advice stopsDsh detail"},
		{"snapshots list", "snapshots.0", "id bytes blobs records lastSnapshotAt favorite"},
		{"bin list", "entries.0", "entry id title bytes deletedAt files"},
		{"host", "@this", "state reason hosts"},
		{"archive aa1", "items.0", "id status reason files"},
	} {
		object := s.json(c.line, c.path)
		for field := range strings.FieldsSeq(c.fields) {
			assert.True(t, object.Get(field).Exists(), "%s lacks %s", c.line, field)
		}
	}
	assert.Equal(t, "null", s.json("list", "conversations.0.problem").Raw)
	assert.Equal(t, "[]", s.json("list --favorites", "conversations").Raw)
	assert.Equal(t, "[]", s.json("queue list", "items").Raw)
	assert.Equal(t, "[]", s.json("host", "hosts").Raw)
}

func TestChangesOnlyPreviewWithoutYes(t *testing.T) {
	s := newShell(t)
	s.json("delete aa2 --to bin --yes", "")
	before := dshtest.Checksums(t, s.home)
	for _, line := range []string{
		"archive --idle 14d", "unarchive old", "delete --archived", "clean", "snapshots clean aa1", "bin restore aa2", "bin purge aa2", "bin empty",
	} {
		assert.Equal(t, `["planned"]`, s.json(line, "items.#.status").Raw, line)
	}
	assert.Equal(t, before, dshtest.Checksums(t, s.home))
}

func TestTheMainJobFromTheCommandLine(t *testing.T) {
	s := newShell(t)
	s.json("archive --idle 14d --yes", "")
	s.json("favorite aa1", "")
	assert.Equal(t, `["session-old"]`, s.json("--yes delete --archived --to bin", "items.#.id").Raw)
	assert.Equal(t, `["session-aa1"]`, s.json("list --archived --all", "conversations.#.id").Raw)
	s.json("bin restore old --yes", "")
	s.json("unfavorite aa1", "")
	s.json("clean --kind ungrouped --yes", "")
	assert.Equal(t, "[]", s.json("check", "findings").Raw)
	assert.EqualValues(t, 5, s.json("list --all", "conversations.#").Int())
	assert.EqualValues(t, 48, s.json("config set archiveIdleHours 48", "archiveIdleHours").Int())
	assert.EqualValues(t, 48, s.json("config get", "archiveIdleHours").Int())
}

func TestAQueuedChangeSucceedsAndCanBeCancelledOrRun(t *testing.T) {
	s := newShell(t)
	stop := dshtest.FakeHost(t, s.home)
	assert.Equal(t, "unbridged", s.json("host", "state").Str)
	assert.Equal(t, `["queued","queued"]`, s.json("archive aa1 aa2 --yes", "items.#.status").Raw)
	s.json("delete old --to permanent --yes", "")
	assert.Equal(t, `[null,null,"permanent"]`, s.json("queue list", "items.#.to").Raw)
	_, listed, _ := s.run("queue list")
	assert.Regexp(t, `(?s)archive +- .* delete +permanent `, listed)
	s.json("queue cancel aa2 old", "")
	stop()
	assert.Equal(t, `[{"id":"session-aa1","status":"done"}]`, s.json("queue run", "items.#.{id,status}").Raw)
}

func TestExitStatusTellsWrongUsageFromFailure(t *testing.T) {
	s := newShell(t)
	for line, want := range map[string]int{
		"frobnicate": 2, "bin": 2, "archive": 2, "archive aa1 --idle 1d": 2, "archive --idle 14": 2, "archive --idle 2M": 2,
		"archive --idle -1d": 2, "list --idle 99999999999999999999d": 2, "delete --archived=false": 2, "delete aa1 --to shredder": 2,
		"list --tsv --json": 2, "list --home=": 2,
		"archive aa": 1, "archive nobody": 1, "archive aa1 old": 1, "config set deleteTo x": 1, "list --home no/such/home": 1,
	} {
		status, stdout, stderr := s.run(line)
		assert.Equal(t, want, status, line)
		assert.NotEmpty(t, stdout+stderr, line)
	}
}

func TestATitleCannotControlTheTerminal(t *testing.T) {
	_, stdout, _ := newShell(t).run("list")
	assert.Contains(t, stdout, "销售 [2J report")
	assert.NotContains(t, stdout, "\x1b")
}

func TestNoCommandOpensTheWindow(t *testing.T) {
	var opened Launch
	status := Desktop{OpenWindow: func(launch Launch) error {
		opened = launch
		return nil
	}}.Run([]string{"--demo"}, nil, nil)
	assert.Zero(t, status)
	assert.Equal(t, Launch{Demo: true}, opened)
}

func TestOnlyALineWithNothingToPrintOpensTheWindow(t *testing.T) {
	for line, want := range map[string]bool{
		"": true, "--hidden": true, "--home list --open session-1": true,
		"list": false, "--home x list": false, "--version": false, "--help": false, "-h": false, "--typo": false, "--home x --demo": false,
	} {
		assert.Equal(t, want, opensWindow(strings.Fields(line)), line)
	}
}

func TestBinRestoreTakesAFolderBesideAnID(t *testing.T) {
	s := newShell(t)
	s.json("delete aa2 --to bin --yes", "")
	elsewhere := t.TempDir()
	require.NoError(t, os.Rename(s.json("bin list", "entries.0.path").Str, filepath.Join(elsewhere, "recovered")))
	s.json("delete old --to bin --yes", "")
	// A folder that is no entry does not hide the id of the same name.
	require.NoError(t, os.Mkdir(filepath.Join(elsewhere, "old"), 0o700))
	t.Chdir(elsewhere)
	assert.Equal(t, `["done","done"]`, s.json("bin restore recovered old --yes", "items.#.status").Raw)
	assert.Equal(t, "[]", s.json("bin list", "entries").Raw)
}
