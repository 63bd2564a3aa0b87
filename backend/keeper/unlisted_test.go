package keeper_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"dsh-keeper/backend/internal/capability/conversations"
	"dsh-keeper/backend/internal/capability/sample"
	"dsh-keeper/backend/internal/testkit/dshtest"
	"dsh-keeper/backend/internal/wording"
)

func TestALogLeftOnlyAsACopyIsListedAndGetsItsNameBack(t *testing.T) {
	t.Parallel()
	names := []string{
		"session (conflicted copy).jsonl.zstd", "session.jsonl (Ann's conflicted copy 2026-01-02).zstd", "session.jsonl-DESKTOP-AB12.zstd",
		"session.jsonl.sync-conflict-20260102-101010-ABCDEFG.zstd", "session.jsonl - 副本 (2).zstd", "session.jsonl copy 2.zstd",
		"Copy of session.jsonl.zstd", "session.jsonl.zstd.bak",
	}
	var talks []talk
	want, lines := map[string]string{}, map[string][]string{}
	for i := range names {
		talks = append(talks, talk{ID: fmt.Sprint("c", i), Turns: 2, Snapshots: 1, Ungrouped: i == 0})
	}
	f := openSpec(t, sample.Spec{Workspaces: []string{"project", "other"}, Conversations: talks})
	for i, c := range talks {
		log := f.row(c.ID).Log
		want[c.ID], lines[c.ID] = "log-only-copy", f.linesOf(log)
		f.write(filepath.Join(filepath.Dir(log), "session (older).jsonl.zstd"), framed(lines[c.ID][:1], lines[c.ID][1:5]))
		require.NoError(t, os.Rename(log, filepath.Join(filepath.Dir(log), names[i])))
	}
	f.reopen()
	assert.Len(t, f.ids(conversations.Filter{}), len(names))
	assert.Equal(t, want, causes(f.findings()))
	for _, finding := range f.damage() {
		assert.Equal(t, []any{"repair", false, (*wording.Reason)(nil)}, []any{finding.Advice, finding.StopsDSH, finding.Loses})
	}

	before := f.logs()
	for _, request := range []asked{rewindTo("c1", 2), {Action: "move", IDs: []string{"c1"}, Folder: f.folder("other")}} {
		assert.Contains(t, *f.apply(request).Items[0].Reason, "left only as", request.Action)
	}
	f.do(remove("c1"))
	f.do(restore("c1"))
	f.do(repair("c2"))
	f.do(restore(f.entries()[0].Entry))
	assert.Equal(t, before, f.logs())

	f.do(repair())
	assert.Empty(t, f.damage())
	dsh := f.startDSH()
	f.agreesWith(dsh)
	assert.Len(t, f.registry().ByPath(f.folder("project")).SessionIDs, len(names))
	for id := range want {
		assert.Equal(t, lines[id], f.linesOf(filepath.Join(f.dir(id), "session.jsonl.zstd")))
		assert.DirExists(t, filepath.Join(f.dir(id), "history-file", "blobs"))
		assert.NotEmpty(t, dsh.History(id))
	}
}

func TestACopyBesideALogIsANoteOnlyIfItHoldsMore(t *testing.T) {
	t.Parallel()
	f := open(t, talk{ID: "ahead", Turns: 2}, talk{ID: "behind", Turns: 2})
	copyOf := func(id string) string { return filepath.Join(f.dir(id), "session.jsonl-LAPTOP.zstd") }
	ahead, behind := f.linesOf(f.row("ahead").Log), f.linesOf(f.row("behind").Log)
	f.write(copyOf("ahead"), f.read(f.row("ahead").Log))
	f.write(f.row("ahead").Log, framed(ahead[:1], ahead[1:8]))
	f.write(copyOf("behind"), framed(behind[:1], behind[1:8]))
	assert.Equal(t, map[string]string{"ahead": "note log-rival-copy"}, causes(f.damage()))
	assert.Empty(t, f.preview(repair()).Items)
	f.do(repair("ahead"))
	assert.Equal(t, ahead, f.linesOf(f.row("ahead").Log))
	assert.Empty(t, f.damage())
}

func TestASubagentWhoseParentIsGoneIsListedAndCanStandAlone(t *testing.T) {
	t.Parallel()
	f := open(t)
	dsh := f.startDSH()
	parent := dsh.CreateSession(dshtest.NewSession{WorkspaceID: dsh.Workspaces().Items[0].ID})
	dsh.Model().Next(dshtest.Subagent("Count the owls"), dshtest.Text("Seven owls"))
	dsh.Say(parent, "Delegate")
	dsh.Stop()
	require.Len(t, f.all(), 2)
	assert.Empty(t, f.damage())
	require.NoError(t, os.RemoveAll(f.dir(parent)))

	listed := f.ids(conversations.Filter{})
	require.Len(t, listed, 1)
	orphan := listed[0]
	assert.True(t, f.row(orphan).Orphan)
	assert.Equal(t, map[string]string{orphan: "note subagent-orphan"}, causes(f.findings()))
	assert.Empty(t, f.preview(repair()).Items)

	f.do(repair(orphan))
	assert.Empty(t, f.damage())
	dsh = f.startDSH()
	assert.Contains(t, dsh.Workspaces().Items[0].SessionIDs, orphan)
	assert.Contains(t, nextRequest(dsh, orphan).Raw, "Count the owls")
}

func TestOnlyTheTopOfAnOrphanedFamilyIsAnOrphan(t *testing.T) {
	t.Parallel()
	f := open(t, talk{ID: "top", Owner: "gone"}, talk{ID: "below", Owner: "top"}, talk{ID: "fork", ForkOf: "gone"}, talk{ID: "self", Owner: "self"})
	assert.ElementsMatch(t, []string{"top", "fork", "self"}, f.ids(conversations.Filter{}))
	assert.Equal(t, map[string]string{"top": "note subagent-orphan", "self": "note subagent-orphan"}, causes(f.findings()))
}

func TestAnyJSONFileThatIsTooDeepIsOneFinding(t *testing.T) {
	t.Parallel()
	deep := `{"version":1,"x":` + strings.Repeat("[", 20_000) + strings.Repeat("]", 20_000) + "}"
	for _, name := range []string{
		"storages/workspace.json", "storages/schedule.json", "storages/session_projcache.json", "storages/session_projcache/sessions/a.json",
		"keeper/settings.json", "keeper/queue.json", "keeper/bin/entry/manifest.json", "session-tools/state.json", "profiles/web/package.json",
		"history-file/manifest.jsonl", "session.jsonl.zstd",
	} {
		f := open(t, talk{ID: "a", Snapshots: 1}, talk{ID: "b"})
		path, text := f.home.Join(name), deep
		if strings.Contains(name, ".jsonl") {
			path = filepath.Join(f.dir("a"), name)
		}
		if strings.HasSuffix(name, ".zstd") {
			text = f.read(path) + framed([]string{deep})
		}
		f.write(path, text)
		f.reopen()
		found := f.damage()
		require.Len(t, found, 1, name)
		assert.Equal(t, []any{path, 1, "json-too-deep", false}, []any{found[0].Path, len(found[0].Causes), found[0].Why.Code, found[0].StopsDSH}, name)
		assert.ElementsMatch(t, []string{"a", "b"}, f.all(), name)
		if strings.Contains(name, "projcache") {
			f.do(repair())
			assert.Empty(t, f.damage(), name)
		}
	}
}
