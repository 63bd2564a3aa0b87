package windowstest

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// Wine stores some names that Windows would refuse or alter, so the test judges them itself.
const unfitName = `(?i)[<>:"/\\|?*\x00-\x1f]|[. ]$|^(CON|PRN|AUX|NUL|COM\d|LPT\d) *(\.|$)`

func TestTitlesThatWindowsReserves(t *testing.T) {
	var talks []talk
	var ids []string
	for i, title := range []string{"CON", "nul.txt", "COM1 .log", "Wait...", "a:b", `C:\x/..`, `<"why?">|*`, "销售：AUX"} {
		ids = append(ids, fmt.Sprint("talk-", i))
		talks = append(talks, talk{ID: ids[i], Title: title})
	}
	h := homeOf(t, talks...)
	rows, logs := h.list(), h.logs()

	h.do(append([]string{"delete", "--to", "bin"}, ids...)...)
	entries, err := os.ReadDir(filepath.Join(h.path, "keeper", "bin"))
	require.NoError(t, err)
	require.Len(t, entries, len(ids))
	for _, entry := range entries {
		assert.NotRegexp(t, unfitName, entry.Name())
	}
	h.do(append([]string{"bin", "restore"}, ids...)...)
	assert.Equal(t, logs, h.logs())

	zip := filepath.Join(t.TempDir(), "all.zip")
	h.run("export", "--all", "--out", zip)
	other := homeOf(t)
	other.do("import", zip)
	imported := other.list()
	for _, one := range talks {
		assert.Equal(t, one.Title, rows[one.ID].Title)
		assert.Equal(t, one.Title, imported[one.ID].Title)
	}
	other.requireSound()
}

func TestAnExportToAReservedNameIsRefused(t *testing.T) {
	h, dir := homeOf(t, talk{ID: "a"}), t.TempDir()
	for _, name := range []string{"NUL", "why?.zip"} {
		said := h.try("export", "a", "--out", filepath.Join(dir, name))
		assert.Equal(t, 1, said.exitCode, name)
		assert.Contains(t, said.errors, name)
	}
	left, err := os.ReadDir(dir)
	require.NoError(t, err)
	assert.Empty(t, left)
}

// Keeper wrote the zip on Linux. "attached" cites a file that is stored as a:b, why?.txt, NUL, "dots..." and plain.txt.
// The folder of "odd" holds 12:30.txt.
func TestAnExportFromLinuxWithNamesThatWindowsRefuses(t *testing.T) {
	h := homeOf(t)
	said := h.try("import", filepath.Join("testdata", "from-linux.zip"), "--to", h.folder("project"), "--yes")
	require.Len(t, said.Items, 2, said.errors)
	attached, odd := said.Items[0], said.Items[1]
	assert.Equal(t, []string{"attached", "done", "odd", "skipped"}, []string{attached.ID, attached.Status, odd.ID, odd.Status})
	assert.Contains(t, attached.Reason, "does not allow its name")
	assert.Contains(t, odd.Reason, "a file named 12:30.txt")

	var attachments []string
	for path := range h.dshFiles() {
		if strings.HasPrefix(path, "attachments/v1/files/") {
			attachments = append(attachments, filepath.Base(path))
		}
	}
	assert.Equal(t, []string{"plain.txt"}, attachments)
	assert.Equal(t, []string{"attached"}, h.ids())
	h.requireSound()
}
