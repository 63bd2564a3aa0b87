package keeper_test

import (
	"archive/zip"
	"crypto/sha256"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"
	"github.com/tidwall/sjson"
	"golang.org/x/text/encoding/simplifiedchinese"
	"golang.org/x/text/unicode/norm"

	"dsh-keeper/backend/internal/capability/transfer"
	"dsh-keeper/backend/internal/wording"
)

func TestAnExportHoldsNoProjectFileUnasked(t *testing.T) {
	t.Parallel()
	f := twoWorkspaces(t, talk{ID: "a"}, talk{ID: "sub", Owner: "a"}, talk{ID: "b"})
	f.do(moveTo(f.folder("other"), "a"))
	for id, name := range map[string]string{"a": "history-file/blobs/1", "sub": "history-file/blobs/2", "b": "some-plugin/.env"} {
		f.write(filepath.Join(f.dir(id), name), "KEY=never read")
		f.write(filepath.Join(f.dir(id), ".DS_Store"), "clutter")
	}
	count := func(zip, text string) (found int) {
		for _, data := range membersOf(t, zip) {
			found += strings.Count(string(data), text)
		}
		return found
	}
	out := filepath.Join(tempDir(t), "plain.zip")
	plan, err := f.Transfer.Export(t.Context(), transfer.ExportRequest{All: true, Out: out}, nil)
	require.NoError(t, err)
	assert.Equal(t, outcomes{"a": "done", "b": "done: export-left-out"}, outcomesOf(plan.Items))
	assert.Zero(t, count(out, "never read"))
	whole := f.export()
	assert.Equal(t, []int{3, 0}, []int{count(whole, "never read"), count(whole, "clutter")})

	target := openHome(t, tempDir(t))
	target.do(importOf(out))
	assert.Equal(t, f.all(), target.all())
	assert.FileExists(t, filepath.Join(target.dir("a"), "keeper-moves.json"))
}

func TestAnExportImportsHoweverItWasUnzippedOrZippedAgain(t *testing.T) {
	t.Parallel()
	source := open(t, talk{ID: "a", Snapshots: 1}, talk{ID: "sub", Owner: "a"})
	hash := fmt.Sprintf("%x", sha256.Sum256([]byte("attached")))
	attachment := "attachments/v1/files/" + hash[:2] + "/" + hash + "/résumé 报告.txt"
	source.write(source.home.Join(attachment), "attached")
	source.cite("a", hash)
	source.reopen()
	members := membersOf(t, source.export())
	// The first release exported these.
	withMember(t, members, "entries/1/1/.DS_Store", []byte("as exported"))
	members["entries/1/1/.DS_Store"], members["entries/Thumbs.db"] = []byte("changed by a look"), []byte("new")

	renamed := func(rename func(string) string, others ...string) map[string][]byte {
		all := map[string][]byte{}
		for name, data := range members {
			all[rename(name)] = data
		}
		for _, name := range others {
			all[name] = nil
		}
		return all
	}
	inFolder := func(name string) string { return "备份/" + name }
	unzipped := tempDir(t)
	for name, data := range renamed(inFolder, "备份/unrelated.txt", "__MACOSX/export.json") {
		source.write(filepath.Join(unzipped, name), string(data))
	}
	notepad := maps.Clone(members)
	notepad["export.json"] = append([]byte("\uFEFF"), members["export.json"]...)
	for how, path := range map[string]string{
		"its folder": filepath.Join(unzipped, "备份"), "the folder above": unzipped, "its index": filepath.Join(unzipped, "备份", "export.json"),
		"Finder": zipOf(t, renamed(func(name string) string { return norm.NFD.String(inFolder(name)) }, "备份/", "__MACOSX/备份/._export.json"), nil),
		"Explorer in Chinese": zipOf(t, renamed(func(name string) string {
			encoded, err := simplifiedchinese.GBK.NewEncoder().String(inFolder(name))
			require.NoError(t, err)
			return encoded
		}), nil),
		"PowerShell": zipOf(t, renamed(func(name string) string { return strings.ReplaceAll(inFolder(name), "/", `\`) }, `备份\entries\`), nil),
		"tar":        zipOf(t, renamed(func(name string) string { return "./" + name }, "./"), nil),
		"Notepad":    zipOf(t, notepad, nil),
	} {
		t.Run(how, func(t *testing.T) {
			f := openHome(t, tempDir(t))
			f.do(importOf(path))
			assert.Equal(t, source.logs(), f.logs())
			assert.Equal(t, "attached", f.read(f.home.Join(attachment)))
		})
	}

	refusal := func(path string) string {
		_, err := openHome(t, tempDir(t)).Preview(t.Context(), importOf(path))
		require.Error(t, err)
		return wording.Of(err).Code
	}
	assert.Equal(t, "import-foreign", refusal(tempDir(t)))
	assert.Equal(t, "import-several", refusal(zipOf(t, renamed(inFolder, "other/export.json"), nil)))
	source.write(filepath.Join(unzipped, inFolder(attachment)), "ATTACHED")
	assert.Equal(t, "import-altered", refusal(unzipped))
	if os.Symlink(source.home.Registry(), filepath.Join(unzipped, inFolder("entries/1/1/link"))) == nil {
		assert.Equal(t, "import-link", refusal(unzipped))
	}
}

func TestAnExportThatRepeatsItselfIsRefused(t *testing.T) {
	t.Parallel()
	const manifest = "entries/1/manifest.json"
	exported := open(t, talk{ID: "a"}).export()
	entries, parts := membersOf(t, exported), membersOf(t, exported)
	entries["export.json"], _ = sjson.SetBytes(entries["export.json"], "entries", slices.Repeat([]string{"entries/1"}, 200_000))
	text, _ := sjson.SetRawBytes(parts[manifest], "parts.-1", []byte(gjson.GetBytes(parts[manifest], "parts.0").Raw))
	withMember(t, parts, manifest, text)
	for _, path := range []string{zipOf(t, entries, nil), zipOf(t, parts, nil), zipOf(t, membersOf(t, exported), &zip.FileHeader{Name: manifest})} {
		_, err := transfer.Folders(path)
		require.Error(t, err)
		assert.Equal(t, "import-repeated", wording.Of(err).Code)
	}
}

func TestWhatAFileManagerLeavesBlocksNoRestore(t *testing.T) {
	t.Parallel()
	f := open(t, talk{ID: "a", Snapshots: 1})
	f.write(filepath.Join(f.dir("a"), ".DS_Store"), "before")
	f.write(filepath.Join(f.dir("a"), "history-file", "Thumbs.db"), "before")
	f.do(remove("a"))
	entry := f.entries()[0].Path
	manifest := filepath.Join(entry, "manifest.json")
	// The first release sealed these.
	sealed, err := sjson.SetRaw(f.read(manifest), `files.1/\.DS_Store`, `{"bytes":6,"sha256":"00"}`)
	require.NoError(t, err)
	f.write(manifest, sealed)
	f.write(filepath.Join(entry, "1", ".DS_Store"), "after")
	f.write(filepath.Join(entry, "1", "._session.jsonl.zstd"), "attributes")
	require.NoError(t, os.Remove(filepath.Join(entry, "1", "history-file", "Thumbs.db")))
	f.reopen()
	f.do(restore("a"))
	assert.Equal(t, []string{"a"}, f.all())
	assert.Empty(t, f.damage())
}
