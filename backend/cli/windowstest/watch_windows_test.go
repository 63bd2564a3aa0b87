package windowstest

import (
	"bufio"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// watch stands for the tray: another Keeper process that follows the home until the test ends.
func (h home) watch() {
	command := exec.CommandContext(h.t.Context(), os.Getenv("KEEPER_TEST_PROGRAM"), "--json", "--home", h.path, "watch")
	output, err := command.StdoutPipe()
	require.NoError(h.t, err)
	require.NoError(h.t, command.Start())
	h.t.Cleanup(func() { _ = command.Wait() })
	lines := bufio.NewScanner(output)
	for !strings.Contains(lines.Text(), "ready") {
		require.True(h.t, lines.Scan(), "watch ended")
	}
	go func() {
		// A full pipe would stop it.
		for lines.Scan() {
		}
	}()
}

func TestAnotherKeepersWatchHoldsNothingThatMoves(t *testing.T) {
	h := twoWorkspaces(t)
	h.watch()

	h.do("move", "cart", "--to", h.folder("Blog"))
	assert.Empty(t, h.change("done", "delete", "post", "--to", "permanent")[0].Reason)

	left, err := os.ReadDir(filepath.Join(h.path, "keeper", "bin"))
	require.NoError(t, err)
	assert.Empty(t, left)
	assert.Equal(t, []string{"cart"}, h.ids())
}
