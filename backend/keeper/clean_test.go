package keeper_test

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"dsh-keeper/backend/internal/capability/sample"
)

// advice gives each finding's kind and advice.
func (f *fixture) advice() map[string]string {
	all := map[string]string{}
	for _, finding := range f.findings() {
		all[*finding.ID] = finding.Kind + ": " + finding.Advice
	}
	return all
}

func TestUngroupedConversationsGetAdviceThatCleanFollows(t *testing.T) {
	t.Parallel()
	f := open(t, talk{ID: "grouped"}, talk{ID: "detached", Ungrouped: true}, talk{ID: "elsewhere", Folder: "scratch"},
		talk{ID: "no-message", Folder: "scratch", Blank: true, Uncached: true}, talk{ID: "star", Folder: "scratch", Favorite: true},
		talk{ID: "torn", Folder: "scratch", Blank: true, Uncached: true}, talk{ID: "put-away", Folder: "scratch", Archived: true})
	log := f.read(f.row("torn").Log)
	f.write(f.row("torn").Log, log+log[:9])
	f.reopen()
	assert.Equal(t, map[string]string{
		"detached": "ungrouped: attach", "elsewhere": "ungrouped: archive", "no-message": "ungrouped: delete",
		"star": "ungrouped: manual", "torn": "ungrouped: manual",
	}, f.advice())

	f.expect(clean(), outcomes{"detached": "done", "elsewhere": "done", "no-message": "done"})
	assert.Equal(t, "project", *f.row("detached").Workspace)
	assert.True(t, f.row("elsewhere").Archived)
	assert.NotContains(t, f.all(), "no-message")
	f.expect(clean("star"), outcomes{"star": "skipped: clean-manual"})
}

func TestOneCleanupTakesFiftyUngrouped(t *testing.T) {
	t.Parallel()
	var conversations []talk
	for i := range 52 {
		conversations = append(conversations, talk{ID: fmt.Sprint("c", i), Ungrouped: true})
	}
	f := open(t, conversations...)
	f.apply(clean())
	assert.Len(t, f.findings(), 2)
}

func TestGhostsAndLeftoversLeaveAsOneEntryAndComeBack(t *testing.T) {
	t.Parallel()
	for _, cacheFolder := range []bool{false, true} {
		t.Run(fmt.Sprint("cache folder: ", cacheFolder), func(t *testing.T) {
			f := openSpec(t, sample.Spec{
				CacheFolder: cacheFolder,
				Conversations: []talk{
					{ID: "real"}, {ID: "ghost", Ghost: true}, {ID: "young", Ghost: true, Idle: time.Minute},
					{ID: "named", Ghost: true, Uncached: true, Archived: true},
				},
				Files: map[string]string{
					"sessions/--empty--/": "", "sessions/--p--/no-log/notes.txt": "x", "sessions/--p--/tomb/session.jsonl.zstd.sm-delete-1": "x",
					"sessions/--p--/named/": "", "sessions/--p--/backup/session.jsonl.zstd.bak": "x", "sessions/.creation-locks/a/": "",
				},
			})
			f.write(f.home.Join("sessions", "--p--", "just-made", "notes.txt"), "x")
			found, logs := f.advice(), f.logs()
			assert.Equal(t, map[string]string{
				"ghost": "ghost-cache: delete", "sessions/--empty--": "leftover: delete",
				"sessions/--p--/no-log": "leftover: delete", "sessions/--p--/tomb": "leftover: delete",
			}, found)

			f.do(clean())
			assert.Empty(t, f.findings())
			require.Len(t, f.entries(), 1)
			assert.Equal(t, "cleanup", f.do(restore(f.entries()[0].Entry)).Items[0].BinEntry.Kind)
			assert.Equal(t, logs, f.logs())
			assert.DirExists(t, f.home.Join("sessions", "--empty--"))
			assert.Equal(t, !cacheFolder, f.advice()["ghost"] != "", "a record's own file is young again")
		})
	}
}

func TestTheBoxSparesPinnedAndArchivedGhosts(t *testing.T) {
	t.Parallel()
	f := open(t, talk{ID: "plain", Ghost: true}, talk{ID: "pinned", Ghost: true, Pinned: true}, talk{ID: "old", Ghost: true, Archived: true})
	assert.Len(t, f.preview(clean()).Items, 3)
	f.set("spareMarkedGhosts", "on")
	f.expect(clean(), outcomes{"plain": "done"})
}

func TestNothingIsAGhostWhileSessionsCannotBeListed(t *testing.T) {
	t.Parallel()
	f := open(t, talk{ID: "a"})
	require.NoError(t, os.Rename(f.home.Sessions(), f.home.Join("unplugged")))
	assert.Empty(t, f.findings())
	f.write(f.home.Sessions(), "a file")
	assert.Empty(t, f.findings())
}

func TestAWorkspaceWhoseFolderIsGoneIsReportedAndLeftAlone(t *testing.T) {
	t.Parallel()
	f := open(t, talk{ID: "a"})
	require.NoError(t, os.Remove(*f.row("a").Cwd))
	assert.Equal(t, map[string]string{f.registry().Workspaces[0].ID: "missing-folder: manual"}, f.advice())
	f.expect(clean(), outcomes{})
}

func TestWhatIsNotDSHsOrIsStarredIsNeverCleaned(t *testing.T) {
	t.Parallel()
	f := openSpec(t, sample.Spec{
		Conversations: []talk{{ID: "star", Favorite: true, Ghost: true, Uncached: true}},
		Files: map[string]string{
			"sessions/.git/objects/ab": "x", "sessions/.stfolder/": "", "sessions/backup/2026/all.tar.gz": "x",
			"sessions/--p--/star/history-file/blobs/ab": "x",
		},
	})
	assert.Equal(t, map[string]string{"sessions/backup/2026": "leftover: manual", "sessions/--p--/star": "leftover: manual"}, f.advice())
	f.expect(clean(), outcomes{})
}

func TestAProjectOnAnUnpluggedDriveMakesNoGhosts(t *testing.T) {
	t.Parallel()
	f := open(t, talk{ID: "a"})
	project := filepath.Dir(f.dir("a"))
	require.NoError(t, os.RemoveAll(project))
	if err := os.Symlink(filepath.Join(tempDir(t), "unplugged"), project); err != nil {
		t.Skip("cannot make links here: ", err)
	}
	assert.Empty(t, f.findings())
	require.Len(t, f.overview().Problems, 1)
	assert.ErrorContains(t, f.overview().Problems[0], project)
}
