package windowstest

import (
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sys/windows"
)

// hold opens a file or folder as an editor or a terminal does: others may read and write it, but not rename it.
func hold(t *testing.T, path string) (letGo func()) {
	handle, err := windows.CreateFile(windows.StringToUTF16Ptr(path), windows.GENERIC_READ,
		windows.FILE_SHARE_READ|windows.FILE_SHARE_WRITE, nil, windows.OPEN_EXISTING, windows.FILE_FLAG_BACKUP_SEMANTICS, 0)
	require.NoError(t, err)
	return func() { require.NoError(t, windows.CloseHandle(handle)) }
}

func (h home) registry() string { return filepath.Join(h.path, "storages", "workspace.json") }

func TestARenameIsRetriedUntilTheFileIsLetGo(t *testing.T) {
	h := homeOf(t, talk{ID: "a"})
	letGo := hold(t, h.registry())
	wait := h.start("archive", "a", "--yes")

	// The new registry lies beside the old one while Keeper tries to rename it.
	require.Eventually(t, func() bool {
		waiting, _ := filepath.Glob(filepath.Join(h.path, "storages", ".keeper-*.tmp"))
		return len(waiting) > 0
	}, time.Minute, 5*time.Millisecond)
	time.Sleep(100 * time.Millisecond)
	letGo()

	said := wait()
	require.Zero(t, said.exitCode, "%+v", said)
	assert.True(t, h.list()["a"].Archived)
}

func TestWhatStaysOpenFailsTheChangeAndLosesNothing(t *testing.T) {
	for name, c := range map[string]struct {
		held    func(home) string
		command func(home) []string
	}{
		"archive, the registry": {home.registry, func(home) []string { return []string{"archive", "cart"} }},
		"delete, its log":       {home.cartLog, func(home) []string { return []string{"delete", "cart", "--to", "bin"} }},
		"delete, the registry":  {home.registry, func(home) []string { return []string{"delete", "cart", "--to", "bin"} }},
		"move, its folder":      {home.cartFolder, func(h home) []string { return []string{"move", "cart", "--to", h.folder("Blog")} }},
	} {
		t.Run(name, func(t *testing.T) {
			h := twoWorkspaces(t)
			held, before := c.held(h), h.dshFiles()
			letGo := hold(t, held)
			failure := h.change("failed", c.command(h)...)[0].Reason
			letGo()
			assert.Contains(t, failure, filepath.Dir(held))
			assert.Contains(t, failure, "Another program")

			h.try("queue", "run")
			assert.Equal(t, before, h.dshFiles())
			assert.FileExists(t, h.folder("Shop", "src", "Cart.ts"))
			h.do(c.command(h)...)
			h.requireSound()
		})
	}
}

func (h home) cartLog() string { return h.list()["cart"].Log }

func (h home) cartFolder() string { return filepath.Dir(h.cartLog()) }
