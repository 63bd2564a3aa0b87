package config

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"dsh-keeper/backend/internal/dsh/layout"
)

func TestFilesAreThoseThatConfigureDSH(t *testing.T) {
	home := layout.Home{Dir: t.TempDir()}
	wanted := []string{"settings.yaml", ".credentials.yaml", ".env", "profiles/web/package.json", "profiles/web/pnpm-lock.yaml"}
	others := []string{"AGENTS.md", "profiles/web/cordis.yml", "profiles/node_modules/package.json", "profiles/web/node_modules/a/package.json"}
	for _, name := range slices.Concat(wanted, others) {
		require.NoError(t, os.MkdirAll(filepath.Dir(home.Join(name)), 0o700))
		require.NoError(t, os.WriteFile(home.Join(name), nil, 0o600))
		assert.Equal(t, slices.Contains(wanted, name), IsFile(name), name)
	}
	assert.Equal(t, wanted, Files(home))
	assert.Equal(t, []string{"settings.yaml", "profiles/web/package.json", "profiles/web/pnpm-lock.yaml"}, slices.DeleteFunc(Files(home), IsCredentials))
	assert.False(t, IsFile("profiles/../package.json"))
}
