package rollback

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"dsh-keeper/backend/internal/dsh/moves"
	"dsh-keeper/backend/internal/dsh/sessionlog"
	"dsh-keeper/backend/internal/dsh/surface"
	"dsh-keeper/backend/internal/fsx"
	"dsh-keeper/backend/internal/testkit/dshtest"
)

type recording struct {
	Sessions []struct {
		Label, ID, Cwd, Log string
		Files               struct {
			BeforeTurn []struct {
				Turn   int
				SHA256 map[string]string
			}
		}
	}
}

// prompts gives the point before each turn's first human message.
func (w *world) prompts(id string) map[int]int64 {
	_, c := w.find(id)
	points := map[int]int64{}
	var fold surface.Fold
	_, err := sessionlog.Scan(w.t.Context(), c.Log, sessionlog.Cursor{}, func(line []byte) error {
		event := fold.Add(line)
		if event.Role == surface.Prompt && !event.MidTurn {
			points[event.Turn] = int64(event.Seq)
		}
		return nil
	})
	require.NoError(w.t, err)
	return points
}

func TestEveryRecordedTurnRollsBackToItsHashesOrSaysThatItCannot(t *testing.T) {
	t.Parallel()
	root := realPath(dshtest.CopyShared(t, "homes/dsh-0.1.0-rc.8"))
	w := newWorld(t)
	var expected recording
	require.NoError(t, json.Unmarshal([]byte(w.get(filepath.Join(root, "expected.json"))), &expected))
	here := func(path string) string { return filepath.Join(root, strings.TrimPrefix(path, "/tmp/dsh-demo")) }
	for _, c := range expected.Sessions {
		target := w.home.SessionFolder(here(c.Cwd), c.ID)
		require.NoError(t, os.MkdirAll(filepath.Dir(target), 0o700))
		move := moves.Move{At: time.Now().AddDate(10, 0, 0).UnixMilli(), From: c.Cwd, To: here(c.Cwd), Whole: true}
		require.NoError(t, moves.Copy(fsx.Direct, filepath.Dir(filepath.Join(root, "home", c.Log)), target, c.ID, move))
	}

	inexact, exact := map[string]string{}, 0
	for _, c := range expected.Sessions {
		for _, turn := range c.Files.BeforeTurn {
			rollback := w.plan(c.ID, w.prompts(c.ID)[turn.Turn])
			assert.Equal(t, c.Label == "bash", rollback.ranShell(), c.Label)
			files := map[string]*File{}
			for _, file := range rollback.Files {
				files[file.Path] = file
			}
			for path, want := range turn.SHA256 {
				content, file := w.get(here(path)), files[here(path)]
				delete(files, here(path))
				if file != nil && !file.Safe {
					inexact[file.Name] = summary(file)
					continue
				}
				if file != nil {
					content, exact = w.outcome(file), exact+1
				}
				if !rollback.ranShell() {
					assert.Equal(t, want, strings.TrimPrefix(sumOf(content), sumOf(gone)), "%s before turn %d", path, turn.Turn)
				}
			}
			assert.Empty(t, files, "files that %s did not change", c.Label)
		}
	}
	const overwritten = "approximate rollback-spelling"
	assert.Equal(t, map[string]string{
		"bom.txt": overwritten, "calendar.txt": overwritten, "motto.txt": overwritten, "watering.csv": overwritten,
	}, inexact)
	assert.Equal(t, 19, exact)
}
