package logbook

import (
	"errors"
	"io/fs"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"dsh-keeper/backend/internal/fsx"
	"dsh-keeper/backend/internal/wording"
)

func TestTheLogStaysUnderItsCapAndKeepsTheLatest(t *testing.T) {
	path := filepath.Join(t.TempDir(), "logs", "keeper.log")
	for i := range 100 {
		New(path).Info(strings.Repeat("x", 50_000), "line", i)
	}
	files, err := filepath.Glob(filepath.Join(filepath.Dir(path), "keeper*"))
	require.NoError(t, err)
	assert.Len(t, files, 2)
	assert.LessOrEqual(t, fsx.Measure(filepath.Dir(path)).Bytes, int64(2<<20))
	last, err := Tail(path, 1)
	require.NoError(t, err)
	assert.True(t, strings.HasSuffix(last[0], "line=99"))
}

func TestSeveralWritersLoseNoLine(t *testing.T) {
	path := filepath.Join(t.TempDir(), "keeper.log")
	var writers sync.WaitGroup
	for range 3 {
		writers.Go(func() {
			log := New(path)
			for range 10 {
				log.Info("line")
			}
		})
	}
	writers.Wait()
	lines, err := Tail(path, 100)
	require.NoError(t, err)
	assert.Len(t, lines, 30)
}

func TestAnErrorIsWrittenAsCodes(t *testing.T) {
	path := filepath.Join(t.TempDir(), "keeper.log")
	New(path).Error("failed",
		"reason", wording.New("not-found", "id", "secret").Because(errors.New("secret")),
		"file", &fs.PathError{Path: "secret", Err: syscall.Errno(2)},
		"none", (*wording.Reason)(nil), "id", ID("secret"))
	lines, err := Tail(path, 1)
	require.NoError(t, err)
	assert.Regexp(t, `msg=failed reason=not-found/unexpected file=file-missing/errno-2 id=#[0-9a-f]{8}$`, lines[0])
}
