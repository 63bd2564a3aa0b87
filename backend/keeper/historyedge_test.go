package keeper_test

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"

	filehistory "dsh-keeper/backend/internal/capability/history"
	"dsh-keeper/backend/internal/fsx"
	"dsh-keeper/backend/internal/store/checkpoint"
)

func TestARedoKeepsAFileThatNoCheckpointHoldsAndDistrustsDamagedOnes(t *testing.T) {
	t.Parallel()
	p := openProject(t, "old", "edited")
	p.set("snapshotLimitMiB", "1")
	p.put("large", strings.Repeat("x", 1<<20+1))
	p.commands("a", 2, func() { p.swap("edited", "1", "one") })
	p.do(rewindTo("a", 2))
	p.commands("a", 3, func() {
		p.must(os.Rename(p.at("large"), p.at("larger")))
		p.must(os.Rename(p.at("old"), p.at("new")))
	})
	plan := p.do(redoFiles("a"))
	assert.FileExists(t, p.at("larger"))
	assert.NoFileExists(t, p.at("new"))
	p.do(undoing(plan.Undo))

	packs, _ := filepath.Glob(filepath.Join(checkpoint.Dir(p.home), "*", "000001.pack"))
	require.Len(t, packs, 1)
	p.write(packs[0], strings.Replace(p.read(packs[0]), "3\nold", "4\nold", 1))
	p.apply(redoFiles("a"))
	assert.Equal(t, "1\n2\n3\nedited\n", p.read(p.at("edited")))
	assert.FileExists(t, p.at("new"))
}

func TestAUTF16FileHasADiffAndARewoundChangeIsMarked(t *testing.T) {
	t.Parallel()
	p := openProject(t)
	wide := func(text string) string {
		text, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)
		p.must(err)
		return text
	}
	p.put("wide", wide("一\r\n"))
	p.commands("a", 2, func() { p.put("wide", wide("二\r\n")); p.put("gbk", "\xb6\xfe\n") })
	files := func() []filehistory.File {
		p.must(p.Refresh(t.Context()))
		changes, err := p.History.Changes(t.Context(), filehistory.Query{ID: "a", Diffs: true})
		p.must(err)
		require.Len(t, changes.Files, 2)
		return changes.Files
	}
	changed := files()
	assert.Equal(t, "history-not-text", changed[0].Notes[0].Code)
	assert.Contains(t, *changed[1].Diff, "\n-一\n+二\n")
	assert.False(t, changed[0].AsBefore || changed[1].AsBefore)
	preview, err := p.PreviewRewind(t.Context(), rewindTo("a", 2))
	p.must(err)
	assert.Contains(t, preview.Files[1].Diff, "\n-二\n+一\n")
	p.do(rewindTo("a", 2))
	changed = files()
	assert.True(t, changed[0].AsBefore && changed[1].AsBefore)
}

func TestVersionsFollowARelinkAndAreFoundFromTheirOwnConversations(t *testing.T) {
	t.Parallel()
	p := openProject(t, "src/file")
	p.commands("a", 2, func() { p.swap("src/file", "1", "one") })
	p.commands("b", 2, func() { p.swap("src/file", "2", "two") })
	p.must(os.Rename(p.root, p.root+"-new"))
	p.do(relink(p.root, p.root+"-new"))
	p.root += "-new"
	file := p.at("src/file")
	versions := p.versions(file)
	require.Len(t, versions, 3)
	compared, err := p.History.Compare(t.Context(), file, versions[2].Version, filehistory.Now, versions[2].KnownFrom)
	p.must(err)
	assert.Contains(t, compared.Diff, "-1\n-2\n+one\n+two\n")
	p.do(asked{Action: "restore-file", IDs: []string{versions[1].KnownFrom}, Path: file, Version: versions[1].Version})
	assert.Equal(t, "one\n2\n3\nsrc/file\n", p.read(file))
}

func TestAVersionFromAnotherWorkspaceIsFoundByItsSnapshot(t *testing.T) {
	t.Parallel()
	p := openProject(t)
	file := filepath.Join(fsx.Resolve(p.folder("other")), "far")
	p.turn("a", 2, func(l *liveTurn) { l.create(file) })
	p.write(filepath.Join(p.dir("a"), "history-file", "manifest.jsonl"), fmt.Sprintf(`{"turn":2,"tool":"write","path":%q,"blob":null}`+"\n", file))
	versions := p.versions(file)
	require.Len(t, versions, 1)
	assert.Equal(t, "a", *versions[0].ID)
}

func TestVersionsAreFoundInAnyLetterCaseOnWindows(t *testing.T) {
	if runtime.GOOS != "windows" {
		t.Skip("names differ by letter case here")
	}
	t.Parallel()
	p := openProject(t, "Src/File", "name")
	first := p.tree()
	p.commands("a", 2, func() {
		p.swap("Src/File", "1", "one")
		// Wine ignores a rename that changes only the case.
		p.must(os.Rename(p.at("name"), p.at("between")))
		p.must(os.Rename(p.at("between"), p.at("NAME")))
	})
	second := p.tree()
	assert.Equal(t, map[string]string{
		"Src/File": "modified [2] [command] {1 1}", "name": "removed [2] [command] {0 4}", "NAME": "added [2] [command] {4 0}",
	}, p.changed("a", 0))
	p.do(p.toVersion(filepath.ToSlash(strings.ToUpper(p.at("Src/File"))), -1))
	assert.Equal(t, first["Src/File"], p.tree()["Src/File"])
	assert.True(t, p.versions(strings.ToLower(p.at("Src/File")))[1].Current)
	p.do(rewindTo("a", 2))
	require.Equal(t, first, p.tree())
	p.do(redoFiles("a"))
	assert.Equal(t, second, p.tree())
}
