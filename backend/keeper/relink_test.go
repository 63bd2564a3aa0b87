package keeper_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"dsh-keeper/backend/internal/capability/sample"
	"dsh-keeper/backend/internal/dsh/moves"
)

// places gives each conversation's folder among the sample's, with a star if a workspace lists it.
func (f *fixture) places() map[string]string {
	places := map[string]string{}
	for _, id := range f.all() {
		row := f.row(id)
		places[id], _ = moves.Below(f.folder(""), *row.Cwd)
		if workspace := f.registry().Listing(id); workspace != nil && workspace.Path == *row.Cwd {
			places[id] += "*"
		}
	}
	return places
}

func (f *fixture) rename(from, to string) {
	require.NoError(f.t, os.MkdirAll(filepath.Dir(f.folder(to)), 0o700))
	require.NoError(f.t, os.Rename(f.folder(from), f.folder(to)))
}

func aTree(t *testing.T) *fixture {
	return openSpec(t, sample.Spec{Workspaces: []string{"code/p", "code/p/docs", "code/p-two"}, Conversations: []talk{
		{ID: "top", Creates: []string{"made.txt"}}, {ID: "docs", Folder: "code/p/docs", Creates: []string{"page.md"}},
		{ID: "loose", Folder: "code/p/tools", Creates: []string{"tool.sh"}}, {ID: "sub", Owner: "docs", Folder: "code/p/tools"},
		{ID: "two", Folder: "code/p-two"},
	}})
}

func TestARelinkMovesAFolderAsATreeAndBack(t *testing.T) {
	t.Parallel()
	for source, two := range map[string]string{"code/p": "code/p-two*", "code": "new/p-two*"} {
		f := aTree(t)
		target, before := strings.Replace(source, "code", "new", 1), f.places()
		f.rename(source, target)
		f.do(relink(f.folder(source), f.folder(target)))
		assert.Equal(t, map[string]string{"top": "new/p*", "docs": "new/p/docs*", "loose": "new/p/tools", "sub": "new/p/tools", "two": two}, f.places())
		assert.Len(t, f.registry().Workspaces, 3)
		history, err := moves.Read(f.dir("docs"))
		require.NoError(t, err)
		assert.Equal(t, f.folder("new/p/made.txt"), history.Locate(f.folder("code/p/made.txt"), 1), "a file above its own folder")
		assert.Equal(t, outcomes{"page.md": "planned"}, fileOutcomes(f.preview(withFiles(remove("docs"))).Items[0]))

		f.rename(target, source)
		f.do(relink(f.folder(target), f.folder(source)))
		assert.Equal(t, before, f.places())
	}
}

func TestWhatLayInTheBinFollowsATree(t *testing.T) {
	t.Parallel()
	f := aTree(t)
	undo := f.do(rewindTo("top", 1)).Undo
	f.do(withFiles(remove("docs", "loose")))
	f.rename("code", "new")
	f.do(relink(f.folder("code"), f.folder("new")))
	f.do(restore("docs", "loose"))
	f.do(undoing(undo))
	assert.Equal(t, map[string]string{"top": "new/p*", "docs": "new/p/docs*", "loose": "new/p/tools", "sub": "new/p/tools", "two": "new/p-two*"}, f.places())
	for _, file := range []string{"made.txt", "docs/page.md", "tools/tool.sh"} {
		assert.FileExists(t, f.folder("new/p/"+file))
	}
	assert.NoDirExists(t, f.folder("code"))
}

func TestARelinkKeepsTheProtectionFromAutoArchive(t *testing.T) {
	t.Parallel()
	for name, entry := range map[string]func(*fixture) string{
		"a path":            func(f *fixture) string { return f.folder("code/p/docs") },
		"a quoted path":     func(f *fixture) string { return `"` + strings.ToUpper(f.folder("code/p/tools")) + `"` },
		"a fragment":        func(*fixture) string { return `code\p\` },
		"the folder above":  func(f *fixture) string { return f.folder("code") },
		"an id that merges": func(f *fixture) string { return f.registry().ByPath(f.folder("code/p/docs")).ID },
	} {
		t.Run(name, func(t *testing.T) {
			f := openSpec(t, sample.Spec{Workspaces: []string{"code/p", "code/p/docs", "new/docs", "new-two"}, Conversations: []talk{
				{ID: "top"}, {ID: "docs", Folder: "code/p/docs"}, {ID: "loose", Folder: "code/p/tools"}, {ID: "two", Folder: "new-two"},
			}})
			entries, err := json.Marshal([]string{entry(f)})
			require.NoError(t, err)
			f.set("autoArchiveProtectWorkspaces", string(entries))
			before := f.eligibility()
			require.NoError(t, os.RemoveAll(f.folder("new")))
			f.rename("code/p", "new")
			items := f.do(relink(f.folder("code/p"), f.folder("new"))).Items
			assert.Equal(t, before, f.eligibility())
			assert.Contains(t, *items[len(items)-1].Reason, "The protection from auto-archive follows")
			assert.Len(t, f.Settings.Get().AutoArchiveProtectWorkspaces, 2)
		})
	}
}

func TestARelinkTakesNoFolderThatDidNotMove(t *testing.T) {
	t.Parallel()
	t.Run("into a subfolder", func(t *testing.T) {
		f := openSpec(t, sample.Spec{Workspaces: []string{"p", "p/app", "p/docs", "p/lib"}, Conversations: []talk{
			{ID: "top"}, {ID: "there", Folder: "p/app"}, {ID: "stays", Folder: "p/docs"}, {ID: "lib", Folder: "p/lib"},
		}})
		f.write(f.folder("p/app/app/main.py"), "")
		f.write(f.folder("p/app/docs/other.md"), "")
		f.rename("p/lib", "p/app/lib")
		f.do(relink(f.folder("p"), f.folder("p/app")))
		assert.Equal(t, map[string]string{"top": "p/app*", "there": "p/app*", "stays": "p/docs*", "lib": "p/app/lib*"}, f.places())
	})
	t.Run("out of one", func(t *testing.T) {
		f := openSpec(t, sample.Spec{Workspaces: []string{"p/app", "p/app/app", "p/app/lib", "p/app/gone"}, Conversations: []talk{
			{ID: "top"}, {ID: "inner", Folder: "p/app/app"}, {ID: "lib", Folder: "p/app/lib"}, {ID: "gone", Folder: "p/app/gone"},
		}})
		require.NoError(t, os.RemoveAll(f.folder("p/app/gone")))
		require.NoError(t, os.RemoveAll(f.folder("p/app/app")))
		f.rename("p/app/lib", "p/lib")
		assert.Equal(t, "skipped: relink-overlaps", outcomesOf(f.apply(relink(f.folder("p/app"), f.folder("p"))).Items)["inner"])
		f.do(relink(f.folder("p/app/app"), f.folder("p/app")))
		places := f.places()
		assert.Equal(t, []string{"p*", "p/app*", "p/lib*", "p/app/gone*"}, []string{places["top"], places["inner"], places["lib"], places["gone"]})
	})
	t.Run("a workspace with no new place", func(t *testing.T) {
		f := aTree(t)
		require.NoError(t, os.RemoveAll(f.folder("code/p/docs")))
		f.rename("code/p", "new")
		results := outcomesOf(f.apply(relink(f.folder("code/p"), f.folder("new"))).Items)
		assert.Equal(t, []string{"done", "skipped: no-such-folder"}, []string{results["top"], results["docs"]})
		assert.Empty(t, f.registry().Faults())
	})
}

func TestAMoveBetweenNestedWorkspacesLeavesWhatIsInPlace(t *testing.T) {
	t.Parallel()
	f := openSpec(t, sample.Spec{Workspaces: []string{"p", "p/tests"}, Conversations: []talk{
		{ID: "down", Creates: []string{"tests/x.txt", "notes/y.txt"}},
		{ID: "sub", Owner: "down", Folder: "p/tests"}, {ID: "binned", Owner: "down", Folder: "p/tests/unit"},
		{ID: "up", Folder: "p/tests", Creates: []string{"unit/z.txt"}}, {ID: "below", Owner: "up", Folder: "p/tests/unit"},
	}})
	f.do(remove("binned"))
	down := f.do(withFiles(moveTo(f.folder("p/tests"), "down"))).Items[0]
	assert.Equal(t, outcomes{"x.txt": "skipped: move-file-in-place", "y.txt": "done"}, fileOutcomes(down))
	up := f.do(withFiles(moveTo(f.folder("p"), "up"))).Items[0]
	assert.Equal(t, outcomes{"z.txt": "skipped: move-file-in-place"}, fileOutcomes(up))
	f.do(restore("binned"))

	assert.Equal(t, map[string]string{"down": "p/tests*", "sub": "p/tests", "binned": "p/tests/unit", "up": "p*", "below": "p/tests/unit"}, f.places())
	for _, file := range []string{"tests/x.txt", "tests/notes/y.txt", "tests/unit/z.txt"} {
		assert.FileExists(t, f.folder("p/"+file))
	}
	assert.Equal(t, outcomes{"x.txt": "planned", "y.txt": "planned"}, fileOutcomes(f.preview(withFiles(remove("down"))).Items[0]))
	assert.Equal(t, outcomes{"z.txt": "planned"}, fileOutcomes(f.preview(withFiles(remove("up"))).Items[0]))
}
