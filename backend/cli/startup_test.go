package cli

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"dsh-keeper/backend/internal/dsh/layout"
	"dsh-keeper/backend/internal/store/state"
)

func TestStartupShowsWhatChangedAndGoesBack(t *testing.T) {
	s := newShell(t)
	status, _, stderr := s.run("startup diff")
	assert.NotZero(t, status)
	assert.Contains(t, stderr, "no restore point yet")

	const good = "- insert:\n    - id: mine\n      name: zod\n"
	patch := filepath.Join(s.home, layout.PatchName)
	point := state.RestorePoint{ID: "p", Profile: "web", StartedAt: 1, Files: map[string][]byte{layout.PatchName: []byte(good)}}
	require.NoError(t, state.KeepRestorePoint(t.Context(), layout.Home{Dir: s.home}, point))
	require.NoError(t, os.WriteFile(patch, []byte("\uFEFF"+good+"      config: \"hunter2\x1b[2J\n"), 0o600))
	assert.EqualValues(t, 4, s.json("check", `findings.#(stopsDsh==true).line`).Int())
	_, stdout, _ := s.run("check")
	assert.Contains(t, stdout, "did not try to start DSH")
	assert.Contains(t, stdout, "'dsh-keeper startup diff'")
	_, stdout, _ = s.run("startup diff")
	assert.Contains(t, stdout, "+(BOM) - insert:\n     - id: mine\n       name: zod\n+      config: •••\n")

	assert.Equal(t, "done", s.json("startup restore --yes", "items.0.status").Str)
	assert.Zero(t, s.json("startup points", "points.0.changed").Int())
	assert.Equal(t, "home/mine", s.json("startup off mine --yes", "items.0.id").Str)
	assert.Equal(t, "false", s.json("startup plugins", "plugins.0.on").Raw)
	s.json("startup on home/mine --yes", "items")
	text, err := os.ReadFile(patch)
	require.NoError(t, err)
	assert.Equal(t, good, string(text))
}
