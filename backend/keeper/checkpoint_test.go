package keeper_test

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"dsh-keeper/backend/internal/capability/checkpoints"
	"dsh-keeper/backend/internal/capability/rollback"
	"dsh-keeper/backend/internal/fsx"
	"dsh-keeper/backend/internal/store/checkpoint"
)

const (
	restored = "checkpoint exact ticked"
	removed  = "checkpoint exact removes ticked"
)

func TestARewindSaysOfEachFileWhoseChangeItIsAndWhatIsNotCovered(t *testing.T) {
	t.Parallel()
	p := openProject(t, "plain", "merged", "conflict", "shared", "beside a job", "mine", "node_modules/x")
	p.set("snapshotLimitMiB", "1")
	p.put("large", strings.Repeat("x", 1<<20+1))
	p.put(".git/HEAD", "1111")
	p.turn("a", 2, func(l *liveTurn) {
		l.recorded("a", func() {
			for _, name := range []string{"plain", "merged", "conflict"} {
				p.swap(name, "1", "one")
			}
			p.must(os.Rename(p.at("large"), p.at("renamed")))
			p.put(".git/HEAD", "2222")
			p.put("temporary", "")
		})
		p.swap("mine", "1", "while the model thinks")
		l.recorded("a", func() {
			p.must(os.Remove(p.at("temporary")))
			p.span("b", checkpoint.Span{Call: "theirs", Tool: "bash", Cwd: p.root}, func() { p.swap("shared", "1", "one") })
		})
		p.span("a", checkpoint.Span{Background: true, Cwd: p.root}, func() { p.swap("beside a job", "1", "one") })
		l.create("logged")
	})
	p.swap("merged", "3", "three")
	p.swap("conflict", "one", "uno")
	files, remarks := p.dialog(rewindTo("a", 2))
	assert.Equal(t, map[string]string{
		"plain": restored, "merged": "checkpoint exact merged ticked", "conflict": "checkpoint exact changed",
		"shared": "checkpoint exact cannot-tell", "beside a job": "checkpoint exact cannot-tell",
		"large": "checkpoint impossible", "renamed": "checkpoint exact removes", "logged": "log approximate removes ticked",
	}, files)
	assert.Equal(t, []string{
		"checkpoint-head-moved " + p.root, "checkpoint-outside", "checkpoint-ignored node_modules/", "checkpoint-left-out renamed",
	}, remarks)

	want := p.tree()
	delete(want, "logged")
	for _, name := range []string{"plain", "merged"} {
		want[name] = strings.Replace(want[name], "one", "1", 1)
	}
	p.do(rewindTo("a", 2))
	assert.Equal(t, want, p.tree())
}

func TestARewindOfOneTurnKeepsLaterTurnsAndOtherConversations(t *testing.T) {
	t.Parallel()
	p := openProject(t, "text", "rewritten")
	p.turn("a", 2, func(l *liveTurn) {
		l.recorded("a", func() { p.swap("text", "1", "one"); p.swap("rewritten", "1", "one"); p.put("new/file", "") })
		l.create("logged")
	})
	p.commands("a", 3, func() { p.swap("text", "2", "two"); p.swap("rewritten", "one", "uno"); p.put("later", "") })
	p.commands("b", 2, func() { p.swap("text", "3", "three") })
	request := rewindTo("a", 2)
	request.Rewind.Only, request.Rewind.TurnFiles = true, true
	files, _ := p.dialog(request)
	assert.Equal(t, map[string]string{
		"text": "checkpoint exact merged ticked", "rewritten": "checkpoint exact changed", "new/file": removed, "logged": "log exact removes ticked",
	}, files)
	p.do(request)
	assert.Equal(t, "1\ntwo\nthree\ntext\n", p.read(p.at("text")))
	assert.NoDirExists(t, p.at("new"))
	assert.FileExists(t, p.at("later"))
	kept := p.entries()[0]
	assert.ElementsMatch(t, []string{p.at("text"), p.at("new/file"), p.at("logged")}, kept.Files, "a folder is no file")
	assert.Len(t, p.preview(restore(kept.Entry)).Items[0].Files, 3)

	current, err := p.FreshState(t.Context())
	require.NoError(t, err)
	edits, _, err := rollback.Changes(t.Context(), current, current.Find("a"))
	require.NoError(t, err)
	var told []string
	for _, edit := range edits {
		told = append(told, fmt.Sprint(edit.Name, " ", edit.Turn, " ", edit.ByCommand))
	}
	assert.Equal(t, "later 3 true, logged 2 false, new 2 true, new/file 2 true, rewritten 2 true, rewritten 3 true, text 2 true, text 3 true", strings.Join(told, ", "))
	versions, _, err := rollback.Versions(t.Context(), current, p.at("text"))
	require.NoError(t, err)
	told = nil
	for _, version := range versions {
		data, err := version.Bytes()
		require.NoError(t, err)
		told = append(told, fmt.Sprint(version.Turn, strings.Fields(string(data))[:3]))
	}
	assert.Equal(t, []string{"2 [one two three]", "3 [one two 3]", "2 [one 2 3]", "0 [1 2 3]"}, told)
}

func TestARewindSaysThatACheckpointIsMissingOrDamagedAndChangesNothing(t *testing.T) {
	t.Parallel()
	p := openProject(t, "old", "edited")
	p.commands("a", 2, func() { p.must(os.Rename(p.at("old"), p.at("new"))); p.swap("edited", "1", "one") })
	p.must(p.Checkpoints.SwitchOn(t.Context(), p.root, false))
	p.commands("a", 3, func() { p.put("unseen", "") })
	files, remarks := p.dialog(rewindTo("a", 2))
	assert.Equal(t, map[string]string{"old": restored, "new": removed, "edited": restored}, files)
	assert.Equal(t, []string{"checkpoint-commands-missed", "checkpoint-off-here", "checkpoint-outside"}, remarks)

	before := p.tree()
	packs, _ := filepath.Glob(filepath.Join(checkpoint.Dir(p.home), "*", "000001.pack"))
	require.Len(t, packs, 1)
	for _, damaged := range []string{strings.Replace(p.read(packs[0]), "3\nedited", "4\nedited", 1), "cut short"} {
		p.write(packs[0], damaged)
		plan := p.apply(filesBackTo("a", 2))
		assert.Contains(t, *plan.Items[0].Reason, "is missing or damaged")
		assert.Equal(t, before, p.tree())
	}
}

func TestARewindThatFailsAtAnyStepLeavesLinksModesAndFoldersAsTheyWere(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("needs links and modes")
	}
	t.Parallel()
	inMemory(t)
	p := openProject(t, "script", "private/key", "file")
	p.must(os.Chmod(p.at("private"), 0o700))
	p.must(os.Symlink("file", p.at("link")))
	start := p.tree()
	p.commands("a", 2, func() {
		p.must(os.Chmod(p.at("script"), 0o755))
		for _, name := range []string{"private", "link", "file"} {
			p.must(os.RemoveAll(p.at(name)))
		}
		p.put("link/inside", "")
		p.must(os.Symlink("script", p.at("file")))
	})
	wrecked, failures := p.tree(), 0
	for ; ; failures++ {
		step := 0
		heal := p.faults.InterceptIn(p.root, func(string, string) error {
			if step++; step == failures+1 {
				return os.ErrPermission
			}
			return nil
		})
		plan := p.apply(filesBackTo("a", 2))
		if heal(); plan.Items[0].Status == "done" {
			break
		}
		require.Equal(t, wrecked, p.tree(), "after step %d failed", failures)
	}
	assert.Greater(t, failures, 10)
	assert.Equal(t, start, p.tree())
}

func TestADeleteTakesWhatCommandsMadeButNotWhatTheyMovedAndItsCheckpointsGoWithItsEntry(t *testing.T) {
	t.Parallel()
	p := openProject(t, "moved", "edited")
	p.commands("a", 2, func() {
		p.must(os.Rename(p.at("moved"), p.at("elsewhere")))
		p.swap("elsewhere", "1", "one")
		p.swap("edited", "1", "one")
		p.put("made/deep/file", "new")
		p.must(os.Mkdir(p.at("made/empty"), 0o755))
	})
	before := p.tree()
	request := withFiles(remove("a"))
	assert.Equal(t, outcomes{
		"edited": "skipped: written-edited", "elsewhere": "skipped: written-edited", "file": "done", "empty": "done",
	}, fileOutcomes(p.do(request).Items[0]))
	assert.NoDirExists(t, p.at("made"))
	p.must(p.Checkpoints.Tidy(t.Context()))
	p.do(restore("a"))
	assert.Equal(t, before, p.tree())
	files, _ := p.dialog(rewindTo("a", 2))
	assert.Equal(t, restored, files["moved"])

	p.do(remove("a"))
	p.do(asked{Action: "purge", IDs: []string{"a"}})
	assert.Zero(t, fsx.Measure(checkpoint.Dir(p.home)).Bytes)
}

func (p project) space() checkpoints.Workspace {
	rows, err := p.Checkpoints.Workspaces(p.t.Context())
	p.must(err)
	require.Len(p.t, rows, 2)
	for _, row := range rows {
		if row.Path == p.root {
			return row
		}
	}
	return checkpoints.Workspace{}
}

// knowsWhenFoldersWereMade is false under Wine, which gives the time of the last change. An emptied folder then stays.
func knowsWhenFoldersWereMade(t *testing.T) bool {
	folder, later := t.TempDir(), time.Now().Add(time.Hour)
	require.NoError(t, os.Chtimes(folder, later, later))
	made := fsx.CreationTime(folder)
	return !made.IsZero() && made.Before(later.Add(-time.Minute))
}

func TestCheckpointsAndTheirSwitchFollowARelinkAndAMove(t *testing.T) {
	t.Parallel()
	p := openProject(t, "gone")
	assert.Equal(t, "checkpoint-none-yet", p.space().Why.Code)
	start := p.tree()
	p.commands("a", 2, func() { p.must(os.Remove(p.at("gone"))) })
	p.commands("b", 2, func() { p.put("made/file", "new") })
	p.must(p.Checkpoints.SwitchOn(t.Context(), p.root, false))
	p.do(p.relinked())
	p.root = fsx.Resolve(p.folder("renamed"))
	assert.Equal(t, []any{false, 3}, []any{p.space().On, p.space().Checkpoints})
	p.must(p.Checkpoints.SwitchOn(t.Context(), p.root, true))
	assert.Nil(t, p.space().Why)
	p.do(rewindTo("a", 2))

	p.do(withFiles(asked{Action: "move", IDs: []string{"b"}, Folder: p.folder("other")}))
	assert.FileExists(t, p.folder("other/made/file"))
	p.do(rewindTo("b", 2))
	assert.NoFileExists(t, p.folder("other/made/file"))
	if !knowsWhenFoldersWereMade(t) {
		p.must(os.Remove(p.at("made")))
	}
	assert.Equal(t, start, p.tree())

	_, err := p.Marks.Set(t.Context(), "favorite", []string{"a"})
	p.must(err)
	freed, err := p.Checkpoints.Clean(t.Context(), p.root)
	p.must(err)
	assert.Positive(t, freed)
	assert.Equal(t, 2, p.space().Checkpoints)
}

// wreckedByACommand has turned a file into a folder and a folder into a file. Its modes are those that the sweep gives.
func wreckedByACommand(f *fixture) {
	at := func(name string) string { return filepath.Join(f.folder("project"), name) }
	f.write(at("file"), "a file")
	f.write(at("folder/inside"), "in a folder")
	f.commands("a", 2, func() {
		require.NoError(f.t, os.Remove(at("file")))
		require.NoError(f.t, os.RemoveAll(at("folder")))
		f.write(at("file/inside"), "now in a folder")
		f.write(at("folder"), "now a file")
	})
}

// The store's own tests verify each listed checkpoint at each step. What a stop leaves beside them goes with the next cleaning.
var checkpointScrap = []string{"/checkpoints/"}
