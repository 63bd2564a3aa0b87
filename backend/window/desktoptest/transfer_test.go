//go:build desktoptest && linux

package desktoptest

import (
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"dsh-keeper/backend/internal/capability/transfer"
)

// answerDialog types a path into the system's file dialog.
func (s *session) answerDialog(title, path string) {
	s.t.Helper()
	dialog := func() string { return s.run("xdotool", "search", "--onlyvisible", "--name", "^"+title+"$") }
	s.waitFor("the dialog", func() bool { return dialog() != "" })
	s.run("xdotool", "windowactivate", "--sync", dialog(), "key", "ctrl+l", "ctrl+a", "type", path)
	s.waitFor("the dialog to close", func() bool {
		s.run("xdotool", "key", "Return")
		return dialog() == ""
	})
}

func TestAZipChosenInTheSystemDialogIsImported(t *testing.T) {
	s := newSession(t)
	page, from, zip, home := s.newPage(), s.sampleHome(), filepath.Join(s.user, "a.zip"), t.TempDir()
	_, err := from.Overview.Read(t.Context())
	require.NoError(t, err)
	_, err = from.Transfer.Export(t.Context(), transfer.ExportRequest{IDs: []string{from.Conversations.Latest(1)[0].ID}, Out: zip}, nil)
	require.NoError(t, err)
	s.open("--home", home)

	page.press("^Conversations")
	page.press("^Import…")
	page.press("^Choose…")
	s.answerDialog("Choose the export to import", zip)
	page.press("^Import 1")
	s.waitFor("the imported log", func() bool {
		logs, _ := filepath.Glob(filepath.Join(home, "sessions", "*", "*", "session*"))
		return len(logs) == 1
	})
}
