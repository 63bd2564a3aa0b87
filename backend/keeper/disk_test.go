package keeper_test

import (
	"context"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	measuring "dsh-keeper/backend/internal/capability/disk"
	"dsh-keeper/backend/internal/fsx"
)

func (f *fixture) measure() (measuring.Report, map[string]*measuring.Part) {
	report, err := f.Disk.Measure(f.t.Context())
	require.NoError(f.t, err)
	parts := map[string]*measuring.Part{}
	for _, part := range report.Parts {
		parts[part.Name] = part
	}
	return report, parts
}

func TestThePartsAddUpToTheHomeWithNothingCountedTwice(t *testing.T) {
	t.Parallel()
	f := open(t, talk{ID: "a", Snapshots: 2, SnapshotBytes: 500}, talk{ID: "b"})
	older, current := f.convert("a")
	f.set("backupFolder", f.drive())
	size := func(paths ...string) (bytes int64) {
		for _, path := range paths {
			bytes += fsx.Measure(path).Bytes
		}
		return bytes
	}
	want := map[string]int64{
		"logs": size(current, f.row("b").Log), "older-generations": size(older), "snapshots": size(filepath.Join(f.dir("a"), "history-file")),
		"caches": size(f.home.CacheFile()), "other": size(f.home.Registry()), "keeper": size(f.home.Keeper()), "attachments": 1000 + 1001,
	}
	f.store(strings.Repeat("i", 1000))
	f.store(strings.Repeat("f", 1001), "one.txt", "二.txt")
	bytes := int64(1)
	for place, part := range map[string]string{
		"keeper/checkpoints/s/000001.pack": "checkpoints", "keeper/bin/x/1": "bin", "keeper/bin/.stage-1/in0": "bin", "keeper/import.tmp/1": "bin",
		"keeper/index/x": "index", "keeper/restore-points.json": "restore-points", "keeper/exports/x.txt": "keeper", "keeper/binder": "keeper",
		"cache/attachments/x": "caches", "attachments/v1/request-images/ab/x": "caches", "storages/session_projcache/sessions/c.json": "caches",
		"attachments/v1/tmp/x": "attachments", "profiles/web/node_modules/p/x.js": "profiles", "skills/s/SKILL.md": "other", "sessions/--p--/x/notes": "other",
	} {
		f.write(f.home.Join(place), strings.Repeat("x", int(bytes)))
		want[part], bytes = want[part]+bytes, bytes*2
	}
	// Files that are only alike are two files.
	for _, name := range []string{"twin1", "twin2"} {
		f.write(f.home.Join("profiles", name), "twins")
		require.NoError(t, os.Chtimes(f.home.Join("profiles", name), time.Time{}, time.Unix(1, 0)))
		want["profiles"] += 5
	}
	whole := size(f.home.Dir) - 2*1001
	require.NoError(t, os.Link(current, f.home.Join("the same log")))
	f.write(f.folder("project/large"), strings.Repeat("x", 1<<20))
	isLinked := os.Symlink(f.folder("project"), f.home.Join("sessions", "--linked--")) == nil

	report, parts := f.measure()
	got := map[string]int64{}
	for name, part := range parts {
		got[name] = part.Bytes
		assert.Zero(t, part.Unread, name)
	}
	assert.Equal(t, want, got)
	assert.Equal(t, whole, report.Bytes)
	assert.Equal(t, f.home.Keeper("index"), parts["index"].Path)
	assert.Contains(t, report.Outside, measuring.Outside{Name: "backups", Path: f.drive()})
	if isLinked {
		assert.Equal(t, []measuring.Link{{Path: f.home.Join("sessions", "--linked--"), Target: f.folder("project")}}, parts["logs"].Links)
	}

	stopped, stop := context.WithCancel(t.Context())
	stop()
	_, err := f.Disk.Measure(stopped)
	assert.ErrorIs(t, err, context.Canceled)
}

func TestAFolderThatCannotBeListedIsSaidAndNotTakenForEmpty(t *testing.T) {
	t.Parallel()
	if runtime.GOOS != "linux" {
		t.Skip("needs a folder that even root cannot list")
	}
	f := open(t, talk{ID: "a"})
	digest := f.store("an image")
	// Its path is longer than the system takes.
	root, err := os.OpenRoot(f.dir("a"))
	require.NoError(t, err)
	require.NoError(t, root.MkdirAll(strings.Repeat(strings.Repeat("d", 250)+"/", 17), 0o700))
	require.NoError(t, root.Close())
	_, parts := f.measure()
	assert.Equal(t, 1, parts["other"].Unread)
	assert.Contains(t, parts["other"].Problems[0].Values["path"], f.dir("a"))
	f.expect(cleanAttachments(digest), outcomes{digest: "skipped: attachments-unsure"})
}

func TestOlderGenerationsGoOnlyWhereTheCurrentLogHasItAll(t *testing.T) {
	t.Parallel()
	ids := []string{"sound", "starred", "damaged", "behind", "unread", "moved"}
	talks := []talk{{ID: "never", Idle: 90 * day}}
	for _, id := range ids {
		talks = append(talks, talk{ID: id, Turns: 2, Favorite: id == "starred"})
	}
	f := twoWorkspaces(t, talks...)
	older, current := map[string]string{}, map[string]string{}
	for _, id := range ids {
		older[id], current[id] = f.convert(id)
	}
	lines := f.linesOf(current["damaged"])
	f.write(current["damaged"], framed(lines[:1], lines[1:3], lines[4:]))
	f.write(current["behind"], framed(f.linesOf(current["behind"])[:1]))
	f.write(older["unread"], f.read(older["unread"])+"no frame")
	f.AssumeDSH(false)
	listed, err := f.Disk.OlderGenerations(t.Context())
	require.NoError(t, err)
	assert.Len(t, listed, len(ids))
	assert.Empty(t, f.apply(cleanGenerations()).Items, "it never chooses by itself")

	before, was := f.logs(), f.read(older["sound"])
	f.expect(cleanGenerations(append(ids, "never")...), outcomes{
		"sound": "done", "moved": "done", "starred": "skipped: favorite", "damaged": "skipped: generation-needed",
		"behind": "skipped: generation-has-more", "unread": "skipped: generation-unread", "never": "skipped: no-generations",
	})
	assert.Len(t, f.logs(), len(before)-2)
	assert.NoFileExists(t, older["sound"])
	assert.Nil(t, f.row("sound").Problem)

	f.do(moveTo(f.folder("other"), "moved"))
	assert.Equal(t, "generation-moved", f.apply(restore("moved")).Items[0].Why.Code)
	f.do(restore("sound"))
	assert.Equal(t, was, f.read(older["sound"]))

	f.AssumeDSH(true)
	f.expect(cleanGenerations("sound"), outcomes{"sound": waitsForDSH})
	f.promptUncached("never")
	f.AssumeDSH(false)
	assert.Equal(t, outcomes{"sound": "skipped: generation-older-dsh"}, f.runQueue())
}
