package rollback

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"dsh-keeper/backend/internal/catalog"
	"dsh-keeper/backend/internal/change"
	"dsh-keeper/backend/internal/dsh/layout"
	"dsh-keeper/backend/internal/store/bin"
	"dsh-keeper/backend/internal/system/host"
	"dsh-keeper/backend/internal/testkit/dshtest"
)

// gone stands for the content of a file that does not exist.
const gone = "(no file)"

// world is a home and a project, with a clock of its own that began a day ago.
type world struct {
	t       *testing.T
	home    layout.Home
	project string
	clock   int64
	bin     []*bin.Entry
	// current is dropped when a conversation is added.
	current *change.State
}

func newWorld(t *testing.T) *world {
	root := realPath(t.TempDir())
	w := &world{t: t, home: layout.Home{Dir: filepath.Join(root, "home")}, project: filepath.Join(root, "project")}
	w.clock = time.Now().Add(-24 * time.Hour).UnixMilli()
	require.NoError(t, os.MkdirAll(w.home.Sessions(), 0o700))
	require.NoError(t, os.Mkdir(w.project, 0o700))
	return w
}

func (w *world) tick() int64 {
	w.clock += 10
	return w.clock
}

func (w *world) path(name string) string {
	if filepath.IsAbs(name) {
		return name
	}
	return filepath.Join(w.project, name)
}

func (w *world) put(name, content string) {
	w.t.Helper()
	path, now := w.path(name), time.UnixMilli(w.tick())
	if content == gone {
		require.NoError(w.t, os.RemoveAll(path))
		return
	}
	require.NoError(w.t, os.MkdirAll(filepath.Dir(path), 0o700))
	require.NoError(w.t, os.WriteFile(path, []byte(content), 0o600))
	require.NoError(w.t, os.Chtimes(path, now, now))
}

func (w *world) get(name string) string {
	data, err := os.ReadFile(w.path(name))
	if os.IsNotExist(err) {
		return gone
	}
	require.NoError(w.t, err)
	return string(data)
}

func (w *world) find(id string) (*change.State, *catalog.Conversation) {
	w.t.Helper()
	if w.current == nil {
		view, err := catalog.New(w.home, host.NewDetector(w.home.Dir)).Fresh(w.t.Context())
		require.NoError(w.t, err)
		w.current = &change.State{View: view, Bin: func() ([]*bin.Entry, error) { return w.bin, nil }}
	}
	require.NotNil(w.t, w.current.Find(id), id)
	return w.current, w.current.Find(id)
}

func (w *world) plan(id string, from int64) *Rollback {
	w.t.Helper()
	current, c := w.find(id)
	rollback, err := Plan(w.t.Context(), current, c, from)
	require.NoError(w.t, err)
	return rollback
}

// only is the one file of a plan.
func (w *world) only(id string, from int64) *File {
	w.t.Helper()
	files := w.plan(id, from).Files
	require.Len(w.t, files, 1)
	return files[0]
}

// outcome is what the file would hold after its rollback.
func (w *world) outcome(file *File) string {
	w.t.Helper()
	switch {
	case !file.Offered:
		return w.get(file.Path)
	case file.Step.Content == nil:
		return gone
	}
	data, err := file.Step.Content()
	require.NoError(w.t, err)
	return string(data)
}

func (w *world) restore(file *File) { w.put(file.Path, w.outcome(file)) }

// expect checks the plan's one file: all that the dialog says of it, and what its rollback gives.
func (w *world) expect(id string, from int64, wantSummary, wantOutcome string) *File {
	w.t.Helper()
	file := w.only(id, from)
	require.Equal(w.t, wantSummary, summary(file))
	require.Equal(w.t, wantOutcome, w.outcome(file))
	return file
}

func summary(file *File) string {
	words := []string{file.Fidelity}
	if file.Safe {
		words = append(words, "ticked")
	}
	for why := file.Why; why != nil; why = why.Cause {
		words = append(words, why.Code)
	}
	return strings.Join(words, " ")
}

func summaries(rollback *Rollback) map[string]string {
	all := map[string]string{}
	for _, file := range rollback.Files {
		all[file.Name] = summary(file)
	}
	return all
}

func (w *world) checksums() map[string]string { return dshtest.Checksums(w.t, w.project) }
