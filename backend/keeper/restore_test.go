package keeper_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"dsh-keeper/backend/internal/testkit/dshtest"
)

func TestAnyDeletedSetReturnsToItsOldOrder(t *testing.T) {
	t.Parallel()
	var conversations []talk
	for i := range 7 {
		conversations = append(conversations, talk{ID: fmt.Sprint("c", i), Pinned: i == 2, Archived: i == 4})
	}
	f, random := open(t, conversations...), rand.New(rand.NewPCG(1, 2))
	order, logs := f.all(), f.logs()
	for range 8 {
		ids := slices.Clone(order)
		random.Shuffle(len(ids), func(i, j int) { ids[i], ids[j] = ids[j], ids[i] })
		ids = ids[:1+random.IntN(len(ids))]
		f.do(remove(ids...))
		f.do(restore(ids...))
		require.Equal(t, order, f.registry().Workspaces[0].SessionIDs, "after %v", ids)
	}
	assert.Equal(t, logs, f.logs())
	assert.Equal(t, []string{"c2"}, f.registry().Pinned)
	assert.Equal(t, []string{"c4"}, f.registry().Archived)
}

func TestARestoreIsRefusedWithTheEntryKept(t *testing.T) {
	t.Parallel()
	editManifest := func(from, to string) func(*fixture, string, string) {
		return func(f *fixture, entry, _ string) {
			path := filepath.Join(entry, "manifest.json")
			f.write(path, strings.Replace(f.read(path), from, to, 1))
		}
	}
	for code, spoil := range map[string]func(f *fixture, entry, origin string){
		"entry-altered": func(f *fixture, entry, _ string) { f.write(filepath.Join(entry, "1", "session.jsonl.zstd"), "other") },
		"entry-incomplete": func(f *fixture, entry, _ string) {
			require.NoError(f.t, os.RemoveAll(filepath.Join(entry, "1")))
		},
		"restore-taken": func(f *fixture, _, origin string) { f.write(filepath.Join(origin, "notes.txt"), "mine") },
		"restore-present": func(f *fixture, entry, origin string) {
			require.NoError(f.t, os.CopyFS(origin, os.DirFS(filepath.Join(entry, "1"))))
		},
		"path-outside":      editManifest(`"sessions/`, `"../`),
		"restore-stops-dsh": editManifest(`"sessions/`, `"sessions/other`),
		"file-too-new":      editManifest(`"version": 1`, `"version": 3`),
	} {
		t.Run(code, func(t *testing.T) {
			f := open(t, talk{ID: "a"}, talk{ID: "b"})
			origin := f.dir("a")
			f.do(remove("a"))
			spoil(f, f.entries()[0].Path, origin)
			f.reopen()
			before, entry := dshtest.Checksums(t, f.home.Dir), f.entries()[0].Entry
			f.expect(restore(entry), outcomes{entry: "skipped: " + code})
			assert.Equal(t, before, dshtest.Checksums(t, f.home.Dir))
		})
	}
}

func TestAnEmptiedHomeTakesBackOnlyTheEncodingThatDSHIsSetTo(t *testing.T) {
	t.Parallel()
	f := open(t, talk{ID: "a", Plain: true})
	f.do(remove("a"))
	entry := f.entries()[0].Entry
	f.expect(restore(entry), outcomes{entry: "skipped: restore-stops-dsh"})
	f.write(f.home.Join("cordis.patch.yml"), "- id: session-persistence-jsonl\n  config:\n    compression: none\n")
	f.reopen()
	f.expect(restore(entry), outcomes{entry: "done"})
}

func TestAnEntryIsKnownByItsManifestNotItsName(t *testing.T) {
	t.Parallel()
	f := open(t, talk{ID: "a"})
	f.do(remove("a"))
	require.NoError(t, os.Rename(f.entries()[0].Path, f.home.Keeper("bin", "renamed (2)")))
	f.do(restore("a"))
	assert.Equal(t, []string{"a"}, f.all())
}

func TestSnapshotsAreMeasuredCleanedByAgeAndRestored(t *testing.T) {
	t.Parallel()
	f := open(t, talk{ID: "old", Snapshots: 3, SnapshotBytes: 4000}, talk{ID: "new", Snapshots: 1, Idle: day / 2},
		talk{ID: "star", Snapshots: 1, Favorite: true}, talk{ID: "unknown", Snapshots: 1, Unprompted: true}, talk{ID: "none"})
	snapshots, err := f.Conversations.Snapshots(t.Context())
	require.NoError(t, err)
	require.Len(t, snapshots, 4)
	largest, logs := snapshots[0], f.logs()
	assert.Equal(t, []any{"old", 3, 3}, []any{largest.ID, largest.Blobs, largest.Records})
	assert.Greater(t, largest.Bytes, int64(12_000))

	f.expect(asked{Action: "clean-snapshots", IDs: []string{"star", "none"}, To: "bin"},
		outcomes{"star": "skipped: favorite", "none": "skipped: no-snapshots"})
	f.expect(asked{Action: "clean-snapshots", IdleMs: day.Milliseconds(), To: "bin"}, outcomes{"old": "done"})
	assert.NoDirExists(t, largest.Path)
	assert.FileExists(t, f.row("old").Log)
	f.do(restore("old"))
	assert.Equal(t, logs, f.logs())
}

func TestTwoLongDeletesReturnToTheirOldOrderTogether(t *testing.T) {
	t.Parallel()
	var conversations []talk
	for i := range 112 {
		conversations = append(conversations, talk{ID: fmt.Sprintf("c%03d", i)})
	}
	f := open(t, conversations...)
	order := f.all()
	f.do(remove(order[2:56]...))
	f.do(remove(order[56:110]...))
	f.do(restore(order[2:110]...))
	assert.Equal(t, order, f.registry().Workspaces[0].SessionIDs)
}

func TestARestoreFollowsTheRelinksThatItMissed(t *testing.T) {
	t.Parallel()
	for state, target := range map[string]string{"stopped": "other", "bridged": "renamed"} {
		t.Run(state+" to "+target, func(t *testing.T) {
			f := twoWorkspaces(t, talk{ID: "first"}, talk{ID: "a", Title: "Kept", Creates: []string{"src/made.txt"}}, talk{ID: "sub", Owner: "a"}, talk{ID: "last"})
			made := f.read(f.folder("project/src/made.txt"))
			var dsh *dshtest.DSH
			if state == "bridged" {
				dsh = f.startBridgedDSH()
			}
			f.do(withFiles(remove("a")))
			require.NoError(t, os.Rename(f.folder("project"), f.folder("renamed")))
			f.do(relink(f.folder("project"), f.folder(target)))
			f.expect(restore("a"), outcomes{"a": "done: restore-follows"})
			assert.Equal(t, made, f.read(f.folder(target+"/src/made.txt")))
			assert.Empty(t, f.entries())
			assert.Empty(t, f.findings())
			if dsh == nil {
				dsh = f.startDSH()
			}
			f.agreesWith(dsh)
			assert.Contains(t, f.registry().ByPath(f.folder(target)).SessionIDs, "a")
			assert.Equal(t, "Kept", *f.row("a").Title)
		})
	}
}
