package window

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"dsh-keeper/backend/cli"
	"dsh-keeper/backend/internal/capability/sample"
)

func TestMarkdownIsSavedWhereTheUserPicks(t *testing.T) {
	user := newUser(t)
	home, err := sample.Build(t.TempDir(), sample.Spec{Conversations: []sample.Conversation{{ID: "talk", Title: "Shed plans"}}})
	require.NoError(t, err)
	shell, screen := startShell(t, cli.Launch{Home: home})
	for want, save := range map[string]func() (string, error){
		"# Shed plans\n":  func() (string, error) { return (&Viewer{shell}).SaveMarkdown("talk") },
		"My &lt;brief>\n": func() (string, error) { return (&Viewer{shell}).SaveBrief("talk", "My <brief>") },
	} {
		for _, screen.picks = range []string{"", filepath.Join(user, "saved.md")} {
			path, err := save()
			require.NoError(t, err)
			assert.Equal(t, screen.picks, path)
		}
		saved, err := os.ReadFile(screen.picks)
		require.NoError(t, err)
		assert.Contains(t, string(saved), want)
	}
}
