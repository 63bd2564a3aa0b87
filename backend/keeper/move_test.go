package keeper_test

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"dsh-keeper/backend/internal/capability/sample"
	"dsh-keeper/backend/internal/change"
	"dsh-keeper/backend/internal/dsh/moves"
	"dsh-keeper/backend/internal/dsh/sessionlog"
	"dsh-keeper/backend/internal/fsx"
	"dsh-keeper/backend/internal/testkit/dshtest"
	"dsh-keeper/backend/internal/wording"
)

func twoWorkspaces(t *testing.T, conversations ...talk) *fixture {
	return openSpec(t, sample.Spec{Workspaces: []string{"project", "other"}, Conversations: conversations})
}

// folder gives a path among a sample home's workspaces.
func (f *fixture) folder(name string) string {
	return filepath.Join(filepath.Dir(f.home.Dir), "workspaces", name)
}

func moveTo(folder string, ids ...string) asked {
	return asked{Action: "move", IDs: ids, Folder: folder}
}

func relink(from, to string) asked {
	return asked{Action: "relink", Source: from, Folder: to}
}

func withFiles(request asked) asked {
	request.WithFiles = true
	return request
}

// fileOutcomes is outcomes for an item's files, by their names.
func fileOutcomes(item change.Result) outcomes {
	var items []change.Result
	for _, file := range item.Files {
		items = append(items, change.Result{ID: filepath.Base(file.Path), Status: file.Status, Why: file.Why})
	}
	return outcomesOf(items)
}

// continuesIn has DSH run a turn that writes a file, and checks the folder and that the model saw the earlier turns.
func continuesIn(t *testing.T, dsh *dshtest.DSH, id, folder string) {
	t.Helper()
	name := "from-" + id + ".txt"
	require.NoError(t, os.RemoveAll(filepath.Join(folder, name)))
	dsh.Model().Next(dshtest.ToolCall("write", map[string]any{"file_path": name, "content": "here"}))
	dsh.Say(id, "Go on")
	assert.FileExists(t, filepath.Join(folder, name))
	requests := dsh.Model().Requests()
	assert.Contains(t, requests[len(requests)-1].Body, "Hello")
}

func TestDSHContinuesAfterAMoveARelinkAndARestore(t *testing.T) {
	t.Parallel()
	for _, state := range []string{"stopped", "bridged"} {
		t.Run(state, func(t *testing.T) {
			f, dsh, ids := writtenByDSH(t)
			first, second := dsh.Workspaces().Items[0].Path, filepath.Join(tempDir(t), "第二")
			require.NoError(t, os.Mkdir(second, 0o700))
			dsh.CreateWorkspace(second)
			if state == "bridged" {
				f.connectTo(dsh)
			}
			change := func(request asked) {
				if state == "stopped" {
					dsh.Stop()
					defer func() { dsh = f.startDSH() }()
				}
				f.do(request)
			}
			membersOf := func(folder string) []string {
				f.agreesWith(dsh)
				workspaces := dsh.Workspaces().Items
				require.False(t, slices.ContainsFunc(workspaces, func(w dshtest.Workspace) bool { return !fsx.Exists(w.Path) }))
				return workspaces[slices.IndexFunc(workspaces, func(w dshtest.Workspace) bool { return w.Path == folder })].SessionIDs
			}

			require.NoError(t, os.Mkdir(filepath.Join(first, "mine"), 0o700))
			// A folder that is only a clock's tick older than a call counts as made by it.
			time.Sleep(30 * time.Millisecond)
			for _, path := range []string{"made/deep/a.txt", "mine/b.txt"} {
				dsh.Model().Next(dshtest.ToolCall("write", map[string]any{"file_path": path, "content": "here"}))
			}
			dsh.Say(ids[1], "Write two files")
			dsh.Await("the turn to reach the disk", func() bool {
				turns := f.shownTurns(ids[1])
				return len(turns[len(turns)-1].Files) == 2
			})
			change(withFiles(moveTo(second, ids[1])))
			assert.FileExists(t, filepath.Join(second, "made", "deep", "a.txt"))
			assert.NoDirExists(t, filepath.Join(first, "made"))
			assert.DirExists(t, filepath.Join(first, "mine"))
			assert.Equal(t, []string{ids[1]}, membersOf(second))
			for _, session := range dsh.Sessions() {
				assert.Equal(t, session.ID == ids[1] || session.ParentID == ids[1], session.Cwd == second, session.ID)
			}
			assert.Equal(t, "Hello", listedBy(dsh, ids[1]).Title)
			continuesIn(t, dsh, ids[1], second)

			order, renamed := membersOf(first), first+"-renamed"
			f.set("autoArchiveProtectWorkspaces", f.registry().ByPath(first).ID)
			require.NoError(t, os.Mkdir(filepath.Join(first, "docs"), 0o700))
			nested := dsh.CreateSession(dshtest.NewSession{WorkspaceID: dsh.CreateWorkspace(filepath.Join(first, "docs"))})
			dsh.Say(nested, "Hello")
			dsh.Await("its log", func() bool { return slices.Contains(f.all(), nested) && !f.row(nested).Blank })
			require.NoError(t, os.Rename(first, renamed))
			change(relink(first, renamed))
			assert.Equal(t, []string{nested}, membersOf(filepath.Join(renamed, "docs")))
			continuesIn(t, dsh, nested, filepath.Join(renamed, "docs"))
			assert.Equal(t, "protected: auto-workspace", f.eligibility()[ids[0]])
			assert.Equal(t, append(order, ids[3]), membersOf(renamed))
			assert.Equal(t, "Hello", listedBy(dsh, ids[0]).Title)
			continuesIn(t, dsh, ids[0], renamed)

			if state == "stopped" {
				dsh.Stop()
			}
			f.do(withFiles(remove(ids[0])))
			assert.NoFileExists(t, filepath.Join(renamed, "from-"+ids[0]+".txt"))
			change(restore(ids[0]))
			assert.FileExists(t, filepath.Join(renamed, "from-"+ids[0]+".txt"))
			continuesIn(t, dsh, ids[2], renamed)
			dsh.Say(ids[0], "Back again")

			dsh.Stop()
			f.bootsAndAgrees()
			assert.Empty(t, f.findings())
		})
	}
}

func TestAMoveChangesOnlyTheHeaderOfEveryGeneration(t *testing.T) {
	t.Parallel()
	f := twoWorkspaces(t, talk{ID: "a", Snapshots: 2})
	noise := make([]byte, 1_500_000)
	_, _ = rand.NewChaCha8([32]byte{}).Read(noise)
	// What does not compress is stored as it is, magic bytes included.
	magic := []byte{0x28, 0xB5, 0x2F, 0xFD}
	copy(noise[700_000:], magic)
	tail := sessionlog.AppendFrame(nil, noise)
	require.Greater(t, len(tail), 1<<20)
	require.Equal(t, 2, bytes.Count(tail, magic))
	tail = append(tail, tail[:100]...)
	header := func(version, cwd string) []byte {
		return sessionlog.AppendFrame(nil, []byte(`{"type":"session","version":`+version+`,"id":"a","createdAt":1,"cwd":"`+strings.ReplaceAll(cwd, `\`, `\\`)+`","later":[1.0]}`+"\n"))
	}
	generations := map[string]string{"session.jsonl.zstd": "0", "session.v4.jsonl.zstd": "4"}
	old := f.dir("a")
	for name, version := range generations {
		f.write(filepath.Join(old, name), string(header(version, f.folder("project")))+string(tail))
	}
	snapshots := dshtest.Checksums(t, filepath.Join(old, "history-file"))
	f.reopen()

	f.do(moveTo(f.folder("other"), "a"))
	for name, version := range generations {
		assert.True(t, string(header(version, f.folder("other")))+string(tail) == f.read(filepath.Join(f.dir("a"), name)), name)
	}
	assert.Equal(t, snapshots, dshtest.Checksums(t, filepath.Join(f.dir("a"), "history-file")))
	assert.NoDirExists(t, filepath.Dir(old))
}

func TestAMoveTakesTheTickedFilesAndRecordsThem(t *testing.T) {
	t.Parallel()
	f := twoWorkspaces(t, talk{ID: "a", Creates: []string{"src/made.txt", "touched.txt", "clash.txt"}, Edits: []string{"mine.txt", "given.txt"}})
	f.write(f.folder("project/touched.txt"), "the user's words")
	f.write(f.folder("other/clash.txt"), "already here")
	request := withFiles(moveTo(f.folder("other"), "a"))
	preview := f.preview(request).Items[0]
	assert.Equal(t, outcomes{
		"made.txt": "planned", "touched.txt": "skipped: written-changed", "clash.txt": "skipped: move-file-taken",
		"mine.txt": "skipped: written-edited", "given.txt": "skipped: written-edited",
	}, fileOutcomes(preview))

	request.Tick = []string{f.folder("project/given.txt"), f.folder("project/clash.txt")}
	plan, err := f.Confirm(t.Context(), request, []string{preview.Key}, nil)
	require.NoError(t, err)
	require.Equal(t, "done", plan.Items[0].Status)
	var present []string
	for path := range dshtest.Checksums(t, f.folder("")) {
		present = append(present, path)
	}
	assert.ElementsMatch(t, []string{
		"other/src/made.txt", "other/given.txt", "other/clash.txt", "project/clash.txt", "project/touched.txt", "project/mine.txt",
	}, present)
	assert.Equal(t, "already here", f.read(f.folder("other/clash.txt")))
	history, err := moves.Read(f.dir("a"))
	require.NoError(t, err)
	assert.Equal(t, f.folder("other/src/made.txt"), history.Locate(f.folder("project/src/made.txt"), 1))
	assert.Equal(t, f.folder("project/mine.txt"), history.Locate(f.folder("project/mine.txt"), 1))
	assert.Equal(t, outcomes{"made.txt": "planned", "given.txt": "skipped: written-edited"}, fileOutcomes(f.preview(withFiles(remove("a"))).Items[0]))
}

func TestWhatAMoveRefuses(t *testing.T) {
	t.Parallel()
	f := twoWorkspaces(t, talk{ID: "a"}, talk{ID: "sub", Owner: "a"}, talk{ID: "locked"}, talk{ID: "there", Folder: "other"},
		talk{ID: "star", Favorite: true, Archived: true}, talk{ID: "damaged"})
	_, err := f.Marks.Set(t.Context(), "lock", []string{"locked"})
	require.NoError(t, err)
	f.write(f.row("damaged").Log, "not a log")
	f.reopen()
	f.expect(moveTo(tempDir(t), "a"), outcomes{"a": "skipped: move-no-workspace"})
	f.expect(moveTo(f.folder("nowhere"), "a"), outcomes{"a": "skipped: no-such-folder"})
	f.expect(moveTo(f.folder("other"), "sub", "locked", "there", "star", "gone"), outcomes{
		"sub": "skipped: move-subagent", "locked": "skipped: locked", "there": "skipped: move-already", "star": "done", "gone": "skipped: not-found",
	})
	f.expect(moveTo(f.folder("other"), "damaged"), outcomes{"damaged": "skipped: move-damaged"})
	assert.True(t, f.row("star").Archived)
	f.expect(moveTo(f.folder("other"), "sub", "a"), outcomes{"a": "done", "sub": "done"})
	assert.Equal(t, f.folder("other"), *f.row("sub").Cwd)
}

func TestAMoveBetweenFoldersWithOneProjectKeyKeepsTheTitleInEitherCache(t *testing.T) {
	t.Parallel()
	for _, cacheFolder := range []bool{false, true} {
		f := openSpec(t, sample.Spec{Workspaces: []string{"a-b", "a/b"}, Conversations: []talk{{ID: "a"}}, CacheFolder: cacheFolder})
		dir, cache := f.dir("a"), f.home.CacheFile()
		if cacheFolder {
			cache = filepath.Join(f.home.CacheFolder(), "a.json")
		}
		f.do(moveTo(f.folder("a/b"), "a"))
		assert.Equal(t, dir, f.dir("a"))
		assert.Equal(t, "a/b", *f.row("a").Workspace)
		assert.Contains(t, f.read(cache), "About a")
		assert.NotContains(t, f.read(cache), "a-b")
	}
}

func TestARelinkKeepsTheWorkspaceOrMergesIt(t *testing.T) {
	t.Parallel()
	f := twoWorkspaces(t, talk{ID: "a"}, talk{ID: "b", Archived: true}, talk{ID: "sub", Owner: "b"}, talk{ID: "c", Folder: "other"})
	before := *f.registry().ByPath(f.folder("project"))
	require.NoError(t, os.Rename(f.folder("project"), f.folder("renamed")))
	require.Equal(t, "missing-folder", f.findings()[0].Kind)
	f.expect(relink(f.folder("project"), f.folder("renamed")), outcomes{"a": "done", "b": "done", before.ID: "done: relink-workspace"})
	after := f.registry().ByID(before.ID)
	assert.Equal(t, []any{f.folder("renamed"), before.Title, before.SessionIDs}, []any{after.Path, after.Title, after.SessionIDs})
	assert.Empty(t, f.findings())

	f.expect(relink(f.folder("renamed"), f.folder("other")), outcomes{"a": "done", "b": "done", before.ID: "done: relink-merge"})
	workspaces := f.bootsAndAgrees()
	require.Len(t, workspaces.Items, 1)
	assert.Equal(t, []string{"c", "a", "b"}, workspaces.Items[0].SessionIDs)
	assert.Equal(t, []string{"b"}, workspaces.Archived)

	_, err := f.Preview(t.Context(), relink(f.folder("renamed"), f.folder("other")))
	assert.Equal(t, "relink-nothing", wording.Of(err).Code)
}

func TestAWorkspaceStaysReportedWhileAConversationIsLeftBehind(t *testing.T) {
	t.Parallel()
	f := open(t, talk{ID: "a"}, talk{ID: "newer", Format: 5})
	id := f.registry().Workspaces[0].ID
	require.NoError(t, os.Rename(f.folder("project"), f.folder("renamed")))
	f.expect(relink(f.folder("project"), f.folder("renamed")), outcomes{"a": "done", "newer": "skipped: log-too-new", id: "skipped: relink-incomplete"})
	assert.Equal(t, "missing-folder", f.findings()[0].Kind)
	assert.Empty(t, f.registry().Faults())
}

func TestAMoveARelinkAndAnImportWaitInTheQueue(t *testing.T) {
	t.Parallel()
	f := twoWorkspaces(t, talk{ID: "a", Creates: []string{"made.txt"}}, talk{ID: "b", Folder: "other"}, talk{ID: "c"})
	zip := f.export("c")
	f.do(remove("c"))
	dsh := f.startDSH()
	before, other := f.dshFiles(), f.registry().ByPath(f.folder("other")).ID
	require.NoError(t, os.Rename(f.folder("other"), f.folder("renamed")))
	f.expect(relink(f.folder("other"), f.folder("renamed")), outcomes{"b": waitsForDSH, other: waitsForDSH})
	f.expect(importOf(zip), outcomes{"c": waitsForDSH})
	assert.Equal(t, before, f.dshFiles())
	dsh.Stop()
	assert.Equal(t, outcomes{"b": "done", other: "done: relink-workspace", "c": "done: import-into"}, f.runQueue())

	dsh = f.startDSH()
	f.expect(withFiles(moveTo(f.folder("renamed"), "a")), outcomes{"a": waitsForDSH})
	assert.FileExists(t, f.folder("project/made.txt"))
	dsh.Stop()
	assert.Equal(t, outcomes{"a": "done"}, f.runQueue())
	assert.FileExists(t, f.folder("renamed/made.txt"))
}

func TestAFolderThatLeftALinkBehindIsReportedAsMoved(t *testing.T) {
	t.Parallel()
	f := open(t, talk{ID: "a"})
	require.NoError(t, os.Rename(f.folder("project"), f.folder("renamed")))
	if err := os.Symlink(f.folder("renamed"), f.folder("project")); err != nil {
		t.Skip("cannot make links here: ", err)
	}
	f.reopen()
	advice := map[string]string{}
	for _, finding := range f.findings() {
		advice[finding.Kind] = finding.Advice
	}
	assert.Equal(t, map[string]string{"missing-folder": "manual", "ungrouped": "manual"}, advice)
	f.do(relink(f.folder("project"), f.folder("renamed")))
	assert.Empty(t, f.findings())
}

func TestFilesThatSessionToolsMovedAreFound(t *testing.T) {
	t.Parallel()
	f := twoWorkspaces(t, talk{ID: "a", Creates: []string{"made.txt"}})
	f.do(withFiles(moveTo(f.folder("other"), "a")))
	require.NoError(t, os.Remove(filepath.Join(f.dir("a"), "keeper-moves.json")))
	f.notepad(f.home.Join("session-tools", "state.json"), fmt.Sprintf(`{"version":1,"relocations":[{"sessionId":"session-a","from":%q,"to":%q,"at":%d}]}`,
		f.folder("project"), f.folder("other"), time.Now().UnixMilli()))
	f.reopen()
	require.FileExists(t, f.folder("other/made.txt"))
	f.do(withFiles(remove("a")))
	assert.NoFileExists(t, f.folder("other/made.txt"))
}
