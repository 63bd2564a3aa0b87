package rollback

import (
	"encoding/json"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"dsh-keeper/backend/internal/change"
	"dsh-keeper/backend/internal/dsh/moves"
	"dsh-keeper/backend/internal/wording"
)

func (a *agent) moved(move moves.Move) {
	move.At = a.tick()
	record, err := json.Marshal(object{"version": 1, "moves": []moves.Move{move}})
	require.NoError(a.t, err)
	a.put(filepath.Join(a.dir, "keeper-moves.json"), string(record))
}

func (a *agent) runCommand() {
	a.call("bash", object{"command": "make"}, func(string) (string, []object) { return "done", nil })
}

func TestALaterEditByAnotherConversationIsMergedOrAConflictThatNamesIt(t *testing.T) {
	for _, saver := range []string{ourBridge, forge, nobody} {
		t.Run(saver, func(t *testing.T) {
			a, point := begin(t, saver, numbered(30))
			a.skims = true
			a.edit(notes, "line 02", "ours")
			other := a.agent("other", nobody)
			other.prompt()
			other.edit(notes, "line 15", "theirs")
			a.edit(notes, "line 28", "ours too")

			file, want := a.only(a.id, point), "approximate rollback-changed-by rollback-keeps-later"
			if saver != nobody {
				assert.Equal(t, "exact ticked checkpoint-merged", summary(file))
				data, err := file.Step.Content()
				assert.NoError(t, err)
				assert.Equal(t, strings.Replace(numbered(30), "line 15", "theirs", 1), string(data))
				other.edit(notes, "ours too", "theirs too")
				file, want = a.only(a.id, point), "exact rollback-changed-by"
			}
			assert.Equal(t, want, summary(file))
			assert.Equal(t, Changed, file.Conflict)
			assert.Equal(t, "other", file.ChangedBy.ID)
		})
	}
}

func TestSubagentsChangesAndCommandsCountFromThePointOn(t *testing.T) {
	a, first := begin(t, nobody, "one\n")
	a.edit(notes, "one", "two")
	child := a.agent("child", nobody, object{"origin": "subagent", "parentSession": a.id})
	child.prompt()
	child.runCommand()
	child.edit(notes, "two", "three")
	second := a.prompt()
	child.edit(notes, "three", "four")

	a.expect(a.id, first, textOnly, "one\n")
	a.expect(a.id, second, textOnly, "three\n")
	assert.True(t, a.plan(a.id, first).ranShell())
	assert.False(t, a.plan(a.id, second).ranShell())

	a.put(child.dir+"/keeper-moves.json", "{")
	rollback := a.plan(a.id, first)
	require.Len(t, rollback.Unread, 1)
	assert.Equal(t, "json-broken", rollback.Unread[0].Cause.Code)
	assert.False(t, rollback.Files[0].Safe)
}

func TestAForkUsesItsParentsSnapshotsButDoesNotOwnItsFiles(t *testing.T) {
	a, point := begin(t, ourBridge, "one\r\n")
	a.write(notes, "two\n")
	fork := a.agent("fork", ourBridge, object{"parentSession": a.id, "seedLength": a.seq})
	_, events, _ := strings.Cut(a.get(a.dir+"/session.jsonl"), "\n")
	a.put(fork.dir+"/session.jsonl", a.get(fork.dir+"/session.jsonl")+events)

	a.expect(fork.id, point, ticked, "one\r\n")
	current, c := a.find(fork.id)
	written, err := Written(t.Context(), current, c)
	require.NoError(t, err)
	assert.Empty(t, written)
}

func TestAForkThatNamesNoParentStillFindsItsSnapshots(t *testing.T) {
	a, point := begin(t, ourBridge, "one\r\n")
	a.write(notes, "two\n")
	fork := a.agent("fork", ourBridge, object{"isSeeded": true})
	_, events, _ := strings.Cut(a.get(a.dir+"/session.jsonl"), "\n")
	a.put(fork.dir+"/session.jsonl", a.get(fork.dir+"/session.jsonl")+events)
	fork.seq = a.seq
	fork.event("session/end-seed", object{"inherited": true})

	a.expect(fork.id, point, ticked, "one\r\n")
}

func TestOnlyTickedFilesGetStepsAndOneOutsideTheWorkspaceStartsUnticked(t *testing.T) {
	a, point := begin(t, ourBridge, "one\n")
	outside := filepath.Join(filepath.Dir(a.project), "outside.txt")
	a.write(notes, "two\n")
	a.write("../outside.txt", "new\n")
	a.write(a.home.Registry(), "{}")
	a.write("folder", "a file")
	a.put("folder", gone)
	a.put("folder/file", "")
	assert.Equal(t, map[string]string{
		notes: ticked, outside: "exact rollback-outside", a.home.Registry(): "impossible rollback-in-home",
		"folder": "impossible rollback-cannot-tell rollback-not-a-file",
	}, summaries(a.plan(a.id, point)))

	stepsOf := func(request change.Ticks) (steps []change.FileStep) {
		lines, steps := a.plan(a.id, point).Choose(request)
		assert.Len(t, lines, 4)
		for i := range steps {
			steps[i].Content, steps[i].Since = nil, 0
		}
		return steps
	}
	assert.Empty(t, stepsOf(change.Ticks{}))
	assert.Equal(t, []change.FileStep{{Path: a.path(notes), Root: a.project, Expect: sumOf("two\n")}}, stepsOf(change.Ticks{WithFiles: true}))
	assert.Equal(t, []change.FileStep{{Path: outside, Root: filepath.Dir(outside), Expect: sumOf("new\n")}},
		stepsOf(change.Ticks{WithFiles: true, Tick: []string{outside, a.home.Registry()}, Untick: []string{a.path(notes)}}))
}

func TestALinkCountsAsTheFileThatItLeadsTo(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("making a link needs a privilege")
	}
	a, point := begin(t, ourBridge, "one\n")
	elsewhere := realPath(t.TempDir())
	require.NoError(t, os.Symlink(a.path(notes), a.path("alias")))
	require.NoError(t, os.Symlink(elsewhere, a.path("away")))
	a.write("alias", "two\n")
	a.write(notes, "three\n")
	a.write("away/new.txt", "new\n")
	assert.Equal(t, map[string]string{notes: ticked, elsewhere + "/new.txt": "exact rollback-outside"}, summaries(a.plan(a.id, point)))
}

func TestAfterAMoveEachFileIsFoundWhereItNowIs(t *testing.T) {
	t.Parallel()
	w := newWorld(t)
	from, to := w.project, w.project+"-new"
	a := w.agent("talk", ourBridge, object{"cwd": to})
	point := a.prompt()
	a.put(notes, "one\r\n")
	a.write(notes, "two\n")
	a.write("stays.txt", "left behind\n")
	a.put(notes, gone)
	a.moved(moves.Move{From: from, To: to, Files: []string{notes}})
	w.project = to
	a.put(notes, "two\n")
	a.prompt()
	a.edit(notes, "two", "three")

	rollback := a.plan(a.id, point)
	assert.Equal(t, map[string]string{notes: ticked, filepath.Join(from, "stays.txt"): "exact rollback-outside"}, summaries(rollback))
	for _, file := range rollback.Files {
		a.restore(file)
	}
	assert.Equal(t, "one\r\n", a.get(notes))
}

func TestWindowsPathsThatDifferInCaseOrSlashAreOneFile(t *testing.T) {
	a, point := begin(t, nobody, gone)
	a.put("Src/Notes.txt", "four\n")
	for _, edit := range [][3]string{
		{`C:\Work\Src\Notes.txt`, "one", "two"}, {`c:/work/src/NOTES.TXT`, "two", "three"}, {`src\.\notes.txt`, "three", "four"},
	} {
		a.call("edit", object{"file_path": edit[0], "old_string": edit[1], "new_string": edit[2]}, func(string) (string, []object) {
			return "Updated.", diffsOf(edit[0], edit[1]+"\n", edit[2]+"\n")
		})
	}
	a.moved(moves.Move{From: `C:\Work`, To: a.project, Whole: true})
	assert.Equal(t, "Src/Notes.txt", a.expect(a.id, point, textOnly, "one\n").Name)
}

func TestAChangeThatACrashKeptOutOfTheLogIsOfferedFromItsSnapshot(t *testing.T) {
	a, point := begin(t, ourBridge, "one\n")
	a.event("tool/call", object{"turn": 1, "callId": "cut", "name": "write"})
	a.save("write", "cut", notes, "two\n")
	a.expect(a.id, point, ticked, "one\n")

	manifest := a.dir + "/history-file/manifest.jsonl"
	a.put(manifest, strings.Replace(a.get(manifest), `"after"`, `"unwritten"`, 1))
	a.expect(a.id, point, "exact rollback-cannot-tell", "one\n")
}

func TestWrittenSaysWhichFilesAreTheConversationsAlone(t *testing.T) {
	for _, saver := range []string{nobody, ourBridge} {
		t.Run(saver, func(t *testing.T) {
			a, _ := begin(t, saver, "the user's\n")
			a.edit(notes, "user's", "agent's")
			for _, name := range []string{"made.txt", "changed.txt", "between.txt", "removed.txt", "../outside.txt"} {
				a.write(name, "one\n")
			}
			a.put("between.txt", "one\nmine\n")
			a.edit("between.txt", "one", "two")
			a.edit("absent.txt", "one", "two")
			child := a.agent("child", saver, object{"origin": "subagent", "parentSession": a.id})
			child.prompt()
			child.edit("made.txt", "one", "two")
			a.put("changed.txt", "mine\n")
			a.put("removed.txt", gone)

			current, c := a.find(a.id)
			written, err := Written(t.Context(), current, c)
			require.NoError(t, err)
			file := func(name string, created, unchanged bool) change.Written {
				source := map[string]string{nobody: FromLog, ourBridge: FromSnapshot}[saver]
				return change.Written{Path: a.path(name), SHA256: sumOf(a.get(name)), Source: source, Created: created, Untouched: unchanged}
			}
			assert.Equal(t, []change.Written{
				file("between.txt", true, false), file("changed.txt", true, false), file("made.txt", true, true), file(notes, false, true),
			}, written)
		})
	}
}

// ranShell says that its remarks tell of commands whose changes are not covered.
func (r *Rollback) ranShell() bool {
	return slices.ContainsFunc(r.Remarks, func(remark *wording.Reason) bool {
		return remark.Code == "rewind-shell" || remark.Code == "checkpoint-commands-missed"
	})
}
