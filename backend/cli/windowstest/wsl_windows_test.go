package windowstest

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"dsh-keeper/backend/internal/capability/sample"
	"dsh-keeper/backend/internal/testkit/dshtest"
)

func TestAHomeInsideWSLIsReadButNeverWrittenOrCalledStopped(t *testing.T) {
	prefix := os.Getenv("WINEPREFIX")
	if prefix == "" {
		t.Skip("needs Wine, where a folder can stand for a share")
	}
	share := filepath.Join("Z:"+prefix, "dosdevices", "unc", "wsl.localhost", "Ubuntu")
	require.NoError(t, os.MkdirAll(share, 0o700))
	defer func() { _ = os.RemoveAll(share) }()
	h := newHome(t, share, sample.Spec{Conversations: []talk{{ID: "a", Title: "Penguins"}}})
	h.do("bridge", "install")
	h.run("search", "Penguins")
	h = h.spelled(`\\wsl.localhost\Ubuntu\home`)
	before := dshtest.Checksums(t, h.path)

	assert.Equal(t, "unbridged", h.run("host").State)
	listed := h.run("list")
	assert.Len(t, listed.Conversations, 1)
	assert.Contains(t, listed.errors, "Linux build")
	for _, args := range [][]string{{"show", "a"}, {"search", "Penguins"}, {"usage"}, {"export", "a", "--out", filepath.Join(t.TempDir(), "a.zip")}} {
		h.run(args...)
	}
	for _, args := range [][]string{
		{"archive", "a"}, {"archive", "a", "--yes"}, {"delete", "a", "--yes"}, {"favorite", "a"}, {"queue", "run"}, {"check"},
		{"config", "set", "deleteTo", "bin"}, {"bridge", "remove", "--yes"},
	} {
		said := h.try(args...)
		assert.Equal(t, 1, said.exitCode, args)
		assert.Contains(t, said.errors, "Linux build", args)
	}
	assert.Equal(t, before, dshtest.Checksums(t, h.path))
}
