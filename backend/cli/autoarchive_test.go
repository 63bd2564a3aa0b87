package cli

import (
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"dsh-keeper/backend/internal/fsx"
)

func TestARunIsPreviewedMadeListedAndRestored(t *testing.T) {
	s := newShell(t)
	assert.Equal(t, "planned", s.json("auto-archive run", "items.0.status").Str)
	assert.Equal(t, "[]", s.json("history", "runs").Raw)
	assert.Equal(t, `["session-aa1"]`, s.json("auto-archive run --yes", `items.#(status=="done")#.id`).Raw)
	assert.Equal(t, "done", s.json("auto-archive restore --yes "+s.json("history", "runs.0.id").Str, "items.0.status").Str)
	assert.Equal(t, "[]", s.json("auto-archive run --yes", "items").Raw)
	assert.Equal(t, "null", s.json("auto-archive status", "nextRunAt").Raw)
}

func TestSwitchingTheScheduleOnShowsWhatItWouldTake(t *testing.T) {
	s := newShell(t)
	status, stdout, stderr := s.run("config set autoArchive on")
	assert.Zero(t, status)
	assert.Equal(t, "true\n", stdout)
	assert.Regexp(t, "planned +archive +session-aa1", stderr)
	s.json("config set autoCleanSnapshotsIdleDays 7", "")
	_, _, stderr = s.run("config set autoCleanSnapshots on")
	assert.Regexp(t, "planned +clean-snapshots +session-aa1", stderr)
	assert.Equal(t, `["a","B"]`, s.json("config set autoArchiveProtectIds a,B", "autoArchiveProtectIds").Raw)
}

func TestAnImportFromThePluginsPreviewsAndFailsOnABadValue(t *testing.T) {
	s := newShell(t)
	config := `{"autoArchive":{"idleDays":21},"limits":{"maxOperationsPerRun":0}}`
	require.NoError(t, fsx.Direct.WriteFile(filepath.Join(s.home, "auto-archive", "config.json"), []byte(config)))
	for _, c := range []struct {
		line string
		days int64
	}{{"plugins import", 14}, {"plugins import auto --yes", 21}} {
		status, stdout, _ := s.run(c.line)
		assert.Equal(t, 1, status)
		assert.Contains(t, stdout, "limits.maxOperationsPerRun cannot be 0")
		assert.Equal(t, c.days, s.json("config get", "autoArchiveIdleDays").Int())
	}
	assert.Equal(t, "[]", s.json("plugins list", "offers").Raw)
}
