package cli

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"
)

func TestBackupsFromTheCommandLine(t *testing.T) {
	s, folder := newShell(t), filepath.Join(t.TempDir(), "Backups")
	status, _, stderr := s.run("backup create")
	assert.Equal(t, exitError, status)
	assert.Contains(t, stderr, "backupFolder")

	created := s.json("backup create --to "+folder, "@this")
	assert.GreaterOrEqual(t, created.Get("addedBytes").Int(), created.Get("bytes").Int())
	assert.Positive(t, created.Get("files").Int())
	assert.Equal(t, folder, s.json("config set backupFolder "+folder, "backupFolder").Str)
	s.json("delete old --to permanent --yes", "")
	_, stdout, stderr := s.run("backup create")
	assert.Contains(t, stdout, "leaves out credentials files")
	assert.Contains(t, stderr, "have left the home")
	assert.Equal(t, "[3,4]", s.json("backup list", "backups.#.conversations").Raw)
	id := s.json("backup list --from "+created.Get("latest").Str, "backups.1.backup").Str
	assert.Equal(t, created.Get("backup").Str, id)
	assert.Equal(t, `["session-old"]`, s.json("backup show "+id, "conversations.#(present==false)#.id").Raw)
	assert.Equal(t, "[]", s.json("backup verify", "problems").Raw)

	for _, wrong := range []string{"", id, id + " old --all", id + " --config --all"} {
		status, _, _ := s.run("backup restore " + wrong)
		assert.Equal(t, exitUsage, status, wrong)
	}
	assert.Equal(t, `["planned"]`, s.json("backup restore "+id+" ol", "items.#.status").Raw)
	assert.Equal(t, `[["session-old","done",1]]`, s.json("backup restore "+id+" ol --yes", "items.#.[id,status,subagents]").Raw)

	empty := shell{t, t.TempDir()}
	empty.json("backup restore latest --all --yes --from "+folder+" --to "+t.TempDir(), "")
	assert.EqualValues(t, 3, empty.json("list", "conversations.#").Int())

	registry := filepath.Join(created.Get("latest").Str, "storages", "workspace.json")
	require.NoError(t, os.Remove(registry))
	status, stdout, _ = s.run("backup verify --json")
	assert.Equal(t, exitError, status)
	assert.Equal(t, registry, gjson.Get(stdout, "problems.0.path").Str)
	assert.True(t, strings.HasSuffix(gjson.Get(stdout, "problems.0.reason").Str, "is missing from the backups."))
}
