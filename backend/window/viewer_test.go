package window

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"dsh-keeper/backend/cli"
	"dsh-keeper/backend/internal/capability/sample"
	"dsh-keeper/backend/internal/capability/viewer"
)

func TestMarkdownIsSavedWhereTheUserPicks(t *testing.T) {
	user := newUser(t)
	folder, err := sample.Build(t.TempDir(), sample.Spec{Conversations: []sample.Conversation{{ID: "talk", Title: "Shed password=hunter22"}}})
	require.NoError(t, err)
	shell, screen := startShell(t, cli.Launch{Home: folder})
	for want, save := range map[string]func() (string, error){
		"# Shed password=•••\n": func() (string, error) {
			saved, err := (&Viewer{shell}).SaveMarkdown("talk", false)
			return saved.Path, err
		},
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
	for unmasked, count := range map[bool]int{false: 1, true: 0} {
		saved, err := (&Viewer{shell}).SaveMarkdown("talk", unmasked)
		require.NoError(t, err)
		assert.Equal(t, Saved{screen.picks, count}, saved)
	}
	name, err := withTranscript(shell, "talk", func(h *home, reading *viewer.Reading) (string, error) { return reading.FileName(h.ctx, "a") })
	require.NoError(t, err)
	assert.Equal(t, "a-Shed-password.md", name)
}
