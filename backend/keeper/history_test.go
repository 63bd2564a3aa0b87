package keeper_test

import (
	"fmt"
	"os"
	"runtime"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	filehistory "dsh-keeper/backend/internal/capability/history"
	"dsh-keeper/backend/internal/capability/rewind"
	"dsh-keeper/backend/internal/change"
	"dsh-keeper/backend/internal/jsonx"
	"dsh-keeper/backend/internal/wording"
)

func redoFiles(id string) asked {
	return asked{Action: "redo", IDs: []string{id}, WithFiles: true, FilesOnly: true}
}

func (f *fixture) versions(path string) []filehistory.Version {
	require.NoError(f.t, f.Refresh(f.t.Context()))
	found, err := f.History.Versions(f.t.Context(), path)
	require.NoError(f.t, err)
	return found.Versions
}

// toVersion counts from the newest, or with -1 takes the oldest.
func (f *fixture) toVersion(path string, place int) asked {
	versions := f.versions(path)
	require.NotEmpty(f.t, versions)
	return asked{Action: "restore-file", Path: path, Version: versions[(place+len(versions))%len(versions)].Version}
}

func (f *fixture) changed(id string, turn int) map[string]string {
	require.NoError(f.t, f.Refresh(f.t.Context()))
	changes, err := f.History.Changes(f.t.Context(), filehistory.Query{ID: id, Turn: turn, Diffs: true})
	require.NoError(f.t, err)
	files := map[string]string{}
	for _, file := range changes.Files {
		files[file.Name] = fmt.Sprint(file.Change, " ", file.Turns, file.By, jsonx.OrZero(file.Lines))
	}
	return files
}

func TestChangesAreNetAndLeaveOutTheUsersEdits(t *testing.T) {
	t.Parallel()
	p := openProject(t, "edited", "gone", "back")
	p.commands("a", 2, func() {
		p.swap("edited", "1", "one")
		p.swap("back", "1", "one")
		p.put("new/file", "x\n")
		p.put("scratch", "x\n")
		p.put("image", "\x00")
	})
	p.swap("edited", "edited", "by the user")
	p.commands("a", 3, func() {
		p.swap("edited", "one", "uno")
		p.swap("back", "one", "1")
		p.must(os.Remove(p.at("gone")))
		p.must(os.Remove(p.at("scratch")))
	})
	assert.Equal(t, map[string]string{
		"edited": "modified [2 3] [command] {1 1}", "gone": "removed [3] [command] {0 4}", "new/file": "added [2] [command] {1 0}",
		"image": "added [2] [command] {0 0}",
	}, p.changed("a", 0))
	assert.Equal(t, "removed [3] [command] {0 1}", p.changed("a", 3)["scratch"])
	assert.Empty(t, p.changed("a", 1))
	counts, err := p.History.Count(t.Context(), "a", 0)
	require.NoError(t, err)
	assert.Equal(t, filehistory.Counts{Files: 4, Turns: []filehistory.TurnCount{{Turn: 2, Files: 5}, {Turn: 3, Files: 4}}}, counts)
	counts, err = p.History.Count(t.Context(), "a", 4)
	require.NoError(t, err)
	assert.Len(t, counts.Named, 8)
	_, err = p.History.Changes(t.Context(), filehistory.Query{ID: "a", Turn: 9})
	assert.Equal(t, "rewind-no-turn", wording.Of(err).Code)

	p.commands("b", 2, func() { p.swap("back", "1", "first try") })
	p.do(rewindTo("b", 2))
	p.commands("b", 3, func() { p.swap("back", "3", "second try") })
	assert.Equal(t, "modified [2 3] [command] {1 1}", p.changed("b", 0)["back"], "what was rolled back is not mixed in")
}

func TestAnyVersionOfAFileComesBackAndThatCanBeUndone(t *testing.T) {
	t.Parallel()
	p := openProject(t, "src/file")
	path, first := p.at("src/file"), p.tree()
	p.commands("a", 2, func() { p.swap("src/file", "1", "half") }, func() { p.swap("src/file", "half", "one") })
	second := p.tree()
	p.commands("b", 2, func() { p.must(os.RemoveAll(p.at("src"))) })

	versions := p.versions(path)
	assert.Equal(t, []string{"b 2 0 true", "a 2 17 false", " 0 15 false"}, jsonx.List(versions, func(v filehistory.Version) string {
		return fmt.Sprintf("%s %d %d %t", jsonx.OrZero(v.ID), jsonx.OrZero(v.Turn), jsonx.OrZero(v.Bytes), v.Current)
	}))
	compared, err := p.History.Compare(t.Context(), path, versions[2].Version, versions[1].Version)
	require.NoError(t, err)
	assert.Contains(t, compared.Diff, "-1\n+one\n")

	p.expect(p.toVersion(path, 0), outcomes{"b": "skipped: history-already"})
	plan := p.do(p.toVersion(path, 1))
	assert.Equal(t, second["src/file"], p.tree()["src/file"])
	p.do(undoing(plan.Undo))
	assert.Empty(t, p.tree(), "the folder that it needed goes again")

	p.put("src/file", "mine")
	plan = p.do(p.toVersion(path, -1))
	assert.Equal(t, first, p.tree())
	assert.Equal(t, versions[1].Version, p.versions(path)[1].Version, "a version keeps its name")
	p.do(undoing(plan.Undo))
	assert.Equal(t, "mine", p.read(path))

	_, err = p.Apply(t.Context(), asked{Action: "restore-file", Path: path, Version: "none"}, nil)
	assert.Equal(t, "history-no-version", wording.Of(err).Code)
}

func TestARedoOfTheFilesTakesOutLaterTurnsAndKeepsTheUsersEdits(t *testing.T) {
	t.Parallel()
	p := openProject(t, "edited", "merged", "clash", "gone", "later", "run")
	p.expect(redoFiles("a"), outcomes{"a": "skipped: redo-no-rewind"})
	p.commands("a", 2, func() {
		for _, name := range []string{"edited", "merged", "clash"} {
			p.swap(name, "1", "one")
		}
		p.put("new/deep/file", "x")
		p.must(os.Mkdir(p.at("hollow"), 0o755))
		if runtime.GOOS != "windows" {
			p.must(os.Chmod(p.at("run"), 0o755))
			p.must(os.Symlink("run", p.at("link")))
		}
	})
	p.commands("a", 3, func() {
		p.swap("edited", "one", "uno")
		p.must(os.Remove(p.at("gone")))
	})
	want := p.tree()
	p.do(rewindTo("a", 2))
	p.commands("a", 4, func() {
		p.swap("later", "1", "other way")
		p.swap("edited", "1", "other way")
		p.put("other/file", "x")
	})
	p.swap("merged", "merged", "mine")
	p.swap("clash", "1", "mine")
	p.must(p.Refresh(t.Context()))
	p.AssumeDSH(false)
	before := p.tree()

	p.expect(asked{Action: "redo", IDs: []string{"a"}, WithFiles: true}, outcomes{"a": "skipped: redo-not-connected"})
	plan := p.do(redoFiles("a"))
	assert.Equal(t, "one\n2\n3\nmine\n", p.read(p.at("merged")))
	want["merged"], want["clash"] = p.tree()["merged"], before["clash"]
	assert.Equal(t, want, p.tree())
	assert.Equal(t, change.Skipped, p.apply(redoFiles("a")).Items[0].Status)
	p.do(undoing(plan.Undo))
	assert.Equal(t, before, p.tree())
}

func TestARedoAfterARewindThatLeftTheFilesTakesOutOnlyTheLaterTurns(t *testing.T) {
	t.Parallel()
	p := openProject(t, "file")
	p.commands("a", 2, func() { p.swap("file", "1", "one") }, func() { p.swap("file", "one", "uno") })
	want, rewound := p.tree(), rewindTo("a", 2)
	rewound.WithFiles = false
	p.do(rewound)
	p.commands("a", 3, func() { p.swap("file", "uno", "eins") })
	p.do(redoFiles("a"))
	assert.Equal(t, want, p.tree())
}

func TestOneFileLosesOneTurnsChangeAndALargeDialogLeavesItsDiffsForLater(t *testing.T) {
	t.Parallel()
	p := openProject(t, "file")
	p.commands("a", 2, func() {
		p.swap("file", "1", "one")
		for i := range 41 {
			p.put(fmt.Sprint("gen/", i), "x\n")
		}
	})
	p.commands("a", 3, func() { p.swap("file", "file", "three") })
	request := filesBackTo("a", 2)
	preview, err := p.PreviewRewind(t.Context(), request)
	require.NoError(t, err)
	assert.True(t, preview.Files[0].Deferred && preview.Files[0].Diff == "")

	request.Rewind = &rewind.Options{Turn: 2, Only: true, TurnFiles: true, FilesOnly: true, File: p.at("file")}
	preview, err = p.PreviewRewind(t.Context(), request)
	require.NoError(t, err)
	require.Len(t, preview.Files, 1)
	assert.Contains(t, preview.Files[0].Diff, "-one\n+1\n")
	p.do(request)
	assert.Equal(t, "1\n2\n3\nthree\n", p.read(p.at("file")))
	assert.FileExists(t, p.at("gen/0"))
}
