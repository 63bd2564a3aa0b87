package keeper_test

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"dsh-keeper/backend/internal/capability/conversations"
	"dsh-keeper/backend/internal/capability/sample"
	"dsh-keeper/backend/internal/change"
	"dsh-keeper/backend/internal/dsh/moves"
	"dsh-keeper/backend/internal/fsx"
	"dsh-keeper/backend/internal/store/bin"
	"dsh-keeper/backend/internal/store/state"
	"dsh-keeper/backend/internal/testkit/dshtest"
)

const (
	frozenV1 = "testdata/stored/v1"
	// frozenV2 has only what differs: a queue of version 2, and journals with a basis. Package change reads the journals.
	frozenV2 = "testdata/stored/v2"
)

func TestTheFrozenFilesAreAsTheyWereWritten(t *testing.T) {
	t.Parallel()
	sum := sha256.Sum256(fmt.Append(nil, dshtest.Checksums(t, frozenV1)))
	assert.Equal(t, "e9c7b8fe897f8cb5", fmt.Sprintf("%.8x", sum), "users have such files: add a new set, and leave these")
	sum = sha256.Sum256(fmt.Append(nil, dshtest.Checksums(t, frozenV2)))
	assert.Equal(t, "53c0c30d6d8f5b7f", fmt.Sprintf("%.8x", sum))
}

// projectPath is a path that a restore or a recovery writes to. No checksum covers the files that have them.
var projectPath = regexp.MustCompile(`"(path|root|movedTo)": "` + frozenRoot + `([^"]*)"`)

// thaw opens a copy of a frozen home. Its conversations' folders do not exist here, but its project files do.
func thaw(t *testing.T, name string) *fixture {
	root, err := fsx.RealPath(tempDir(t))
	require.NoError(t, err)
	require.NoError(t, os.CopyFS(root, os.DirFS(filepath.Join(frozenV1, name))))
	f := openHome(t, filepath.Join(root, "home"))
	f.AssumeDSH(false)
	for _, folder := range []string{"project", "other"} {
		require.NoError(t, os.MkdirAll(f.folder(folder), 0o700))
	}
	for name := range dshtest.Checksums(t, f.home.Keeper()) {
		if path := f.home.Keeper(name); name == "journal.json" || filepath.Base(name) == bin.ManifestFile {
			f.write(path, projectPath.ReplaceAllStringFunc(f.read(path), func(pair string) string {
				match := projectPath.FindStringSubmatch(pair)
				here, _ := json.Marshal(filepath.Join(root, match[2]))
				return fmt.Sprintf("%q: %s", match[1], here)
			}))
		}
	}
	return f
}

// readsWhole checks that what was read from a file has every value in it, under the same name.
func (f *fixture) readsWhole(path string, read any, err error) {
	f.t.Helper()
	require.NoError(f.t, err, path)
	text, err := json.Marshal(read)
	require.NoError(f.t, err)
	stored := leaves(f.t, []byte(f.read(path)))
	delete(stored, ".version")
	require.NotEmpty(f.t, stored, path)
	assert.Subset(f.t, leaves(f.t, text), stored, path)
}

func leaves(t *testing.T, text []byte) map[string]any {
	var root any
	require.NoError(t, json.Unmarshal(text, &root))
	found := map[string]any{}
	var walk func(at string, value any)
	walk = func(at string, value any) {
		switch value := value.(type) {
		case nil:
		case map[string]any:
			for key, inner := range value {
				walk(at+"."+key, inner)
			}
		case []any:
			for i, inner := range value {
				walk(fmt.Sprint(at, ".", i), inner)
			}
		default:
			found[at] = value
		}
	}
	walk("", root)
	return found
}

func TestFrozenSettingsMarksAndRecordsOpenWhole(t *testing.T) {
	t.Parallel()
	f := thaw(t, "all")
	f.write(filepath.Join(f.user, "forge", "favorites.json"), `{"version":1,"favorites":{"moved":{"at":"2026-09-21T14:13:20Z"}}}`)
	assert.Empty(t, f.overview().Problems)

	settings, err := f.Settings.Read()
	f.readsWhole(f.home.Keeper("settings.json"), settings, err)
	prices, err := f.Usage.Prices()
	f.readsWhole(f.home.Keeper("prices.json"), prices, err)
	history, err := state.ReadHistory(f.home)
	f.readsWhole(f.home.Keeper("history.json"), history, err)
	warnings, err := state.ReadWarnings(f.home)
	f.readsWhole(f.home.Keeper("warnings.json"), warnings, err)
	imported, err := state.ReadImports(f.home)
	f.readsWhole(f.home.Keeper("plugins.json"), map[string]any{"imported": imported}, err)
	relinks, err := state.ReadRelinks(f.home)
	f.readsWhole(f.home.Keeper("relinks.json"), map[string]any{"moves": relinks}, err)
	for _, id := range []string{"moved", "relinked"} {
		moved, err := moves.Read(f.dir(id))
		f.readsWhole(filepath.Join(f.dir(id), "keeper-moves.json"), map[string]any{"moves": moved}, err)
	}

	assert.Equal(t, []string{"starred"}, f.ids(conversations.Filter{Favorites: true}), "the forge's star was taken away here")
	assert.Equal(t, []any{int64(1798555261738), true}, []any{*f.row("starred").FavoritedAt, f.row("starred").Locked})
	assert.Equal(t, "warning-silent", f.overview().Warnings[0].Code)
	undo, err := f.RestoreOfRun(t.Context(), f.runs()[0].ID)
	require.NoError(t, err)
	assert.Equal(t, outcomes{"idle": "done"}, outcomesOf(f.apply(undo).Items))
	f.set("autoArchiveIdleDays", "5")
	assert.Empty(t, f.plugins().Offers, "what was taken over is not offered again")
}

func TestTheFrozenQueueRuns(t *testing.T) {
	t.Parallel()
	f := thaw(t, "all")
	var queue change.StoredQueue
	_, err := fsx.ReadJSON(f.home.Keeper("queue.json"), &queue)
	f.readsWhole(f.home.Keeper("queue.json"), queue, err)
	assert.Equal(t, "lapsed-archived", f.queue().Notices[0].Why.Code)
	assert.Equal(t, outcomes{"waiting": "done", "relinked": "done"}, f.runQueue())
	assert.Equal(t, []string{"idle"}, f.archived())
	assert.Equal(t, "relinked", *f.entries()[0].ID)
}

func TestTheFrozenQueueWithABasisIsWrittenAsItWasReadAndRuns(t *testing.T) {
	t.Parallel()
	f := thaw(t, "all")
	frozen := f.read(filepath.Join(frozenV2, "queue.json"))
	f.write(f.home.Keeper("queue.json"), frozen)
	queue, err := f.StoredQueue()
	require.NoError(t, err)
	for i, waiting := range queue.Items {
		request, err := f.Decode(waiting.Request)
		require.NoError(t, err)
		queue.Items[i].Request = change.Encode(request)
	}
	assert.JSONEq(t, frozen, string(recode[json.RawMessage](queue)))
	assert.Equal(t, outcomes{"waiting": "done", "relinked": "done"}, f.runQueue())
}

func TestAFrozenEntryOfEachKindRestores(t *testing.T) {
	t.Parallel()
	f, kinds := thaw(t, "all"), []string{}
	for _, entry := range f.entries() {
		opened := bin.Open(entry.Path)
		f.readsWhole(filepath.Join(entry.Path, bin.ManifestFile), opened.Manifest, opened.Err)
		f.do(restore(entry.Entry))
		kinds = append(kinds, entry.Kind)
	}
	assert.ElementsMatch(t, []string{"conversation", "snapshots", "cleanup", "rollback", "repair", "files"}, kinds)
	assert.Equal(t, []string{"starred", "deleted", "cleaned"}, f.registry().Listing("starred").SessionIDs[:3])
	assert.Equal(t, []any{true, "About sub"}, []any{f.row("deleted").Pinned, *f.row("sub").Title})
	for _, name := range []string{"deleted.txt", "rewound.txt", "clashed.txt"} {
		assert.Equal(t, sample.FileText(name), f.read(f.folder("project/"+name)))
	}
	for _, id := range []string{"deleted", "cleaned"} {
		assert.Len(t, dshtest.Checksums(t, filepath.Join(f.dir(id), "history-file")), 2, id)
	}
	assert.Contains(t, f.read(f.home.CacheFile()), `"ghost"`)
	assert.Equal(t, []string{"mended"}, f.startFaults(), "the repair is undone")
}

func TestEachFrozenJournalIsFinished(t *testing.T) {
	t.Parallel()
	for name, want := range map[string]struct {
		folder, file, entry string
		turnIsRewound       bool
	}{
		"delete":  {entry: "conversation"},
		"restore": {folder: "project", file: "project/made.txt"},
		"move":    {folder: "other", file: "other/made.txt"},
		"import":  {folder: "project", file: "project/made.txt"},
		"repair":  {folder: "project", file: "project/made.txt", entry: "repair"},
		"rewind":  {folder: "project", entry: "rollback", turnIsRewound: true},
	} {
		t.Run(name, func(t *testing.T) {
			f := thaw(t, "journal-"+name)
			require.Equal(t, outcomes{"a": "done"}, f.runQueue())
			assert.Zero(t, f.queue().Interrupted)
			assert.Empty(t, f.damage())

			var files, kinds []string
			for file := range dshtest.Checksums(t, f.folder("")) {
				files = append(files, file)
			}
			for _, entry := range f.entries() {
				kinds = append(kinds, entry.Kind)
				assert.NoError(t, bin.Open(entry.Path).Verify(t.Context()))
			}
			assert.Equal(t, []string{want.file, want.entry}, []string{strings.Join(files, " "), strings.Join(kinds, " ")})
			if want.folder == "" {
				assert.Empty(t, f.all())
				assert.Nil(t, f.registry().Listing("a"))
				return
			}
			cwd := frozenRoot + "/workspaces/" + want.folder
			assert.Equal(t, []string{cwd, cwd, cwd}, []string{*f.row("a").Cwd, *f.row("sub").Cwd, f.registry().Listing("a").Path})
			assert.Equal(t, want.turnIsRewound, f.shownTurns("a")[0].Rewound)
		})
	}
}

func TestTheFrozenExportImports(t *testing.T) {
	t.Parallel()
	f, request := open(t), importOf(filepath.Join(frozenV1, "export.zip"))
	request.Folders = map[string]string{frozenRoot + "/workspaces": f.folder("")}
	f.do(request)
	assert.Equal(t, []string{"starred", "deleted"}, f.registry().Workspaces[0].SessionIDs)
	starred := f.row("starred")
	assert.Equal(t, []any{"销售数据分析", f.folder("project"), true, true}, []any{*starred.Title, *starred.Cwd, starred.Favorite, starred.Locked})
	assert.Equal(t, []any{true, "deleted"}, []any{f.row("deleted").Pinned, *f.row("sub").Parent})
	assert.Len(t, dshtest.Checksums(t, filepath.Join(f.dir("deleted"), "history-file")), 2)
	assert.Equal(t, attachedText, f.read(f.home.Join(attachedPath)))
	assert.Empty(t, f.damage())
}

func TestEveryDocumentedFileHasAFrozenOne(t *testing.T) {
	t.Parallel()
	page, err := os.ReadFile("../../docs/storage.md")
	require.NoError(t, err)
	names := regexp.MustCompile("(?m)^\\| `([\\w-]+\\.json)` \\|").FindAllSubmatch(page, -1)
	require.NotEmpty(t, names)
	frozen := map[string]bool{}
	for name := range membersOf(t, filepath.Join(frozenV1, "export.zip")) {
		frozen[name] = true
	}
	require.NoError(t, filepath.WalkDir(filepath.Dir(frozenV1), func(_ string, entry fs.DirEntry, err error) error {
		frozen[entry.Name()] = true
		return err
	}))
	for _, name := range names {
		assert.True(t, frozen[string(name[1])], "no fixture of %s", name[1])
	}
}
