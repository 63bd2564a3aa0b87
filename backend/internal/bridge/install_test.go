package bridge

import (
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"dsh-keeper/backend/internal/dsh/layout"
	"dsh-keeper/backend/internal/fsx"
)

const usersEntry = "- id: mine\n  disabled: !!js process.platform === 'win32'\n"

func patchPath(home layout.Home) string { return home.Join("cordis.patch.yml") }

func homeWithPatch(t *testing.T, text string) layout.Home {
	t.Helper()
	home := layout.Home{Dir: t.TempDir()}
	writePatch(t, home, text)
	return home
}

func writePatch(t *testing.T, home layout.Home, text string) {
	t.Helper()
	require.NoError(t, os.WriteFile(patchPath(home), []byte(text), 0o600))
}

func textOf(t *testing.T, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	require.NoError(t, err)
	return string(data)
}

func requireState(t *testing.T, home layout.Home, want State) {
	t.Helper()
	found, err := Inspect(home)
	require.NoError(t, err)
	require.Equal(t, want, found)
}

func packagesIn(home layout.Home) []string {
	folders, _ := filepath.Glob(filepath.Join(modulesFolder(home), pluginID+"*"))
	return folders
}

// acceptedPatches are also given to DSH's own parser, with the block in them.
var acceptedPatches = map[string]string{
	"entries":              "# mine\n" + usersEntry + "\n# the end\n",
	"CRLF":                 strings.ReplaceAll("# mine\n"+usersEntry, "\n", "\r\n"),
	"CR":                   strings.ReplaceAll("# mine\n"+usersEntry, "\n", "\r"),
	"mixed endings":        "# mine\r\n" + usersEntry,
	"byte order mark":      "\uFEFF" + usersEntry,
	"no final newline":     strings.TrimSpace(usersEntry),
	"comment in GBK":       "# \xd6\xd0\xce\xc4\n" + usersEntry,
	"indented list":        "  - id: mine\n    disabled: true\n",
	"document start":       "---\n" + usersEntry,
	"anchors":              "- &first\n  id: mine\n- *first\n",
	"text at the end":      "- id: mine\n  config:\n    prompt: |+\n      Be brief.\n\n",
	"unended text":         "- id: mine\n  config:\n    prompt: |\n      Be brief.",
	"empty list":           "[]\n",
	"empty list, unended":  "[]",
	"empty list, Notepad":  "\uFEFF[ ] # nothing yet\r\n",
	"empty list, comments": "# DSH's template\n[]\n# later\n",
	"empty list, start":    "--- []\n",
}

func TestThePatchFileComesBackByteForByte(t *testing.T) {
	t.Parallel()
	for name, original := range acceptedPatches {
		t.Run(name, func(t *testing.T) {
			home := homeWithPatch(t, original)
			changes, err := Plan(home)
			require.NoError(t, err)
			require.NoDirExists(t, home.Join("profiles"))
			requireState(t, home, Absent)

			require.NoError(t, Install(home))
			installed := textOf(t, changes.PatchFile)
			assert.True(t, strings.HasSuffix(installed, changes.Block), installed)
			assert.Equal(t, []string{changes.PackageFolder}, packagesIn(home))
			requireState(t, home, Current)
			require.NoError(t, Install(home))
			assert.Equal(t, installed, textOf(t, changes.PatchFile))

			for range 2 {
				require.NoError(t, Remove(home))
				assert.Equal(t, original, textOf(t, changes.PatchFile))
				assert.Empty(t, packagesIn(home))
			}
		})
	}
}

func TestAFileThatKeeperMadeGoesAgain(t *testing.T) {
	home := installedHome(t)
	require.NoError(t, Remove(home))
	assert.NoFileExists(t, patchPath(home))
	requireRefused(t, Install(layout.Home{Dir: home.Join("absent")}), "file-missing")
}

func TestRemovalLeavesAListWhereDSHWouldFindNone(t *testing.T) {
	for original, want := range map[string]string{"": "[]\n", "# soon\r\n# maybe": "# soon\r\n# maybe\r\n[]\r\n"} {
		home := homeWithPatch(t, original)
		require.NoError(t, Install(home))
		require.NoError(t, Remove(home))
		assert.Equal(t, want, textOf(t, patchPath(home)))
	}
}

func TestEditsAroundTheBlockSurviveUpdateAndRemoval(t *testing.T) {
	t.Parallel()
	toCRLF := func(text string) string { return strings.ReplaceAll(text, "\n", "\r\n") }
	appendEntry := func(text string) string { return text + "- id: later" }
	for name, c := range map[string]struct {
		original string
		edit     func(string) string
		want     string
	}{
		"on both sides":      {usersEntry, func(s string) string { return "- id: a\n" + s + "- id: z\n" }, "- id: a\n" + usersEntry + "- id: z\n"},
		"after unended line": {"- id: mine", appendEntry, "- id: mine\n- id: later"},
		"after empty list":   {"[]\n", appendEntry, "# []\n- id: later"},
		"saved with CRLF":    {"- id: mine\n- id: last", toCRLF, "- id: mine\r\n- id: last"},
		"entry taken out":    {usersEntry, func(s string) string { return strings.TrimPrefix(s, usersEntry) }, "[]\n"},
	} {
		t.Run(name, func(t *testing.T) {
			home := homeWithPatch(t, c.original)
			require.NoError(t, olderPackage().install(home))
			writePatch(t, home, c.edit(textOf(t, patchPath(home))))
			requireState(t, home, Outdated)
			require.NoError(t, Install(home))
			requireState(t, home, Current)
			require.NoError(t, Remove(home))
			assert.Equal(t, c.want, textOf(t, patchPath(home)))
		})
	}
}

func TestFilesThatABlockWouldBreakAreRefused(t *testing.T) {
	row := strings.Join(block{name: embedded().name}.lines()[1:5], "\n") + "\n"
	for text, code := range map[string]string{
		"[{id: mine}]\n":                  "flow",
		"[\n]\n":                          "flow",
		usersEntry + "---\n" + usersEntry: "documents",
		usersEntry + "...\n":              "cannot-append",
		"\xff\xfe[\x00]\x00":              "encoding",
		"id: mine\n":                      "not-list",
		usersEntry + "- words\n":          "not-list",
		"- id: !secret mine\n":            "tag",
		"- id: mine\n\tname: tab\n":       "broken",
		"- id: one\n  id: two\n":          "repeated",
		beginMarker + "\n" + row:          "markers",
		endMarker + "\n" + beginMarker:    "markers",
		row:                               "markers",
	} {
		home := homeWithPatch(t, text)
		_, err := Plan(home)
		requireRefused(t, err, "bridge-patch-"+code)
		requireRefused(t, Install(home), "bridge-patch-"+code)
		assert.Equal(t, text, textOf(t, patchPath(home)))
		assert.Empty(t, packagesIn(home))
	}
}

func TestTheUsersLinesInTheBlockAreNeverDropped(t *testing.T) {
	for _, replacement := range []string{usersEntry + endMarker, endMarker + "\n    - id: mine"} {
		home := installedHome(t)
		edited := strings.Replace(textOf(t, patchPath(home)), endMarker, replacement, 1)
		writePatch(t, home, edited)
		requireRefused(t, Remove(home), "bridge-patch-entangled")
		assert.Equal(t, edited, textOf(t, patchPath(home)))
		assert.Len(t, packagesIn(home), 1)
	}
}

func TestRemovalWorksOnAFileThatIsBrokenElsewhere(t *testing.T) {
	home := installedHome(t)
	writePatch(t, home, "- id: [\n"+textOf(t, patchPath(home)))
	require.NoError(t, Remove(home))
	assert.Equal(t, "- id: [\n", textOf(t, patchPath(home)))
}

func TestALinkedPatchFileKeepsItsLinkAndMode(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("links need a privilege, and files have no mode")
	}
	home, target := layout.Home{Dir: t.TempDir()}, filepath.Join(t.TempDir(), "dotfile.yml")
	require.NoError(t, os.Symlink(target, patchPath(home)))
	requireRefused(t, Install(home), "bridge-patch-dangling")

	require.NoError(t, os.WriteFile(target, []byte(usersEntry), 0o600))
	require.NoError(t, os.Chmod(target, 0o640))
	require.NoError(t, Install(home))
	assert.Contains(t, textOf(t, target), beginMarker)
	require.NoError(t, Remove(home))
	assert.Equal(t, usersEntry, textOf(t, target))
	assert.True(t, fsx.IsLink(patchPath(home)))
	info, err := os.Stat(target)
	require.NoError(t, err)
	assert.Equal(t, os.FileMode(0o640), info.Mode().Perm())
}

func TestABrokenInstallationIsRepaired(t *testing.T) {
	home := installedHome(t)
	folder := embedded().folder(home)
	for _, damage := range []func() error{
		func() error { return os.RemoveAll(folder) },
		func() error { return os.WriteFile(filepath.Join(folder, "host", "server.js"), nil, 0o600) },
		func() error {
			return os.WriteFile(patchPath(home), []byte(strings.Replace(textOf(t, patchPath(home)), "!!js", "", 1)), 0o600)
		},
	} {
		require.NoError(t, damage())
		requireState(t, home, Broken)
		require.NoError(t, Install(home))
		requireState(t, home, Current)
		assert.Equal(t, []string{folder}, packagesIn(home))
	}
}

// Before each write is where a power cut would leave the home.
func TestAtEveryStepTheOneRowHasItsWholePackage(t *testing.T) {
	home := homeWithPatch(t, usersEntry)
	older, steps := olderPackage(), 0
	home.Writer.Before = func(_, path string) error {
		steps++
		patch, reason := readPatch(home)
		require.Nil(t, reason)
		require.NoError(t, patch.unreadable)
		if patch.hasBlock() {
			named := map[string]pluginPackage{older.name: older, embedded().name: embedded()}[patch.block.name]
			assert.True(t, named.files != nil && named.isIntact(home), "before %s", path)
		}
		return nil
	}
	require.NoError(t, errors.Join(older.install(home), Install(home), Remove(home)))
	assert.Greater(t, steps, 2*len(older.files))
}

func TestPageStateIsWrittenOnlyWhenItChanges(t *testing.T) {
	home, writes := layout.Home{Dir: t.TempDir()}, 0
	home.Writer.Before = func(op, _ string) error {
		if op == "write" {
			writes++
		}
		return nil
	}
	require.NoError(t, WritePageState(home, PageState{Favorites: []string{"b", "a"}}))
	require.NoError(t, WritePageState(home, PageState{Favorites: []string{"a", "b"}, Locked: []string{}}))
	assert.Equal(t, 1, writes)
	assert.JSONEq(t, `{"version":1,"hideUngrouped":false,"binEntries":0,"muted":false,"executable":"","favorites":["a","b"],"locked":[]}`,
		textOf(t, home.Keeper("bridge", "page.json")))
}
