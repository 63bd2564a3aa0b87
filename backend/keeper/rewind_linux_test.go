package keeper_test

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sys/unix"

	"dsh-keeper/backend/internal/dsh/rules"
	"dsh-keeper/backend/internal/fsx"
	"dsh-keeper/backend/internal/testkit/dshtest"
)

func TestARewindThatDSHTookButCouldNotSaveIsFinishedLater(t *testing.T) {
	t.Parallel()
	f, folder := openHome(t, tempDir(t)), tempDir(t)
	dsh := f.startBridgedDSH()
	id := dsh.CreateSession(dshtest.NewSession{Cwd: folder})
	converse(dsh, id, "1")
	converse(dsh, id, "2", dshtest.ToolCall("write", map[string]any{"file_path": "draft.txt", "content": "x"}))
	dsh.Await("both turns on disk", func() bool { return strings.Count(f.lines(id), `"turn/end"`) == 2 })

	// To DSH alone, this is a full disk.
	var usual unix.Rlimit
	require.NoError(t, unix.Prlimit(dsh.PID(), unix.RLIMIT_FSIZE, nil, &usual))
	log := f.row(id).Log
	fill := func() error {
		return unix.Prlimit(dsh.PID(), unix.RLIMIT_FSIZE, &unix.Rlimit{Cur: uint64(fsx.StampOf(log).Size), Max: usual.Max}, nil)
	}
	restore := f.faults.Intercept(func(op, path string) error {
		if op == "remove" && filepath.Base(path) == "draft.txt" {
			return fill()
		}
		return nil
	})
	f.expect(rewindTo(id, 2), outcomes{id: "failed: unfinished"})
	restore()
	require.NoError(t, unix.Prlimit(dsh.PID(), unix.RLIMIT_FSIZE, &usual, nil))

	assert.Equal(t, "ASK-1 SAY-1", remembered(t, dsh, id))
	assert.NoFileExists(t, filepath.Join(folder, "draft.txt"))
	f.runQueue()
	assert.Zero(t, f.queue().Interrupted)
	assert.Equal(t, 1, strings.Count(f.lines(id), rules.MarkerText))
	assert.Len(t, f.entries(), 1)
}
