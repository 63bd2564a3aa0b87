package keeper_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"dsh-keeper/backend/internal/testkit/dshtest"
)

func TestDSHContinuesFromABackupThatWasTakenWhileItWorked(t *testing.T) {
	t.Parallel()
	source, dsh, ids := writtenByDSH(t)
	source.connectTo(dsh)
	source.write(source.home.Join("AGENTS.md"), "Answer in haiku.")
	source.do(archive(ids[2]))
	early := source.backUp().Backup
	dsh.Say(ids[0], "The second turn")
	reply, release := dshtest.Hang(dshtest.Text("Done."))
	dsh.Model().Next(reply)
	dsh.Prompt(ids[1], "Take your time")
	dsh.Await("the turn to begin", func() bool { return source.Refresh(t.Context()) == nil && source.row(ids[1]).Running })
	newest := source.backUp()
	assert.Empty(t, newest.Notes)
	source.expect(source.fromBackup(early, ids[1]), outcomes{ids[1]: "skipped: bridge-busy"})
	release()
	dsh.WaitIdle(ids[1])

	// It goes back in the DSH that has it open.
	source.expect(source.fromBackup(early, ids[0]), outcomes{ids[0]: "done: backup-loses-turns"})
	source.agreesWith(dsh)
	sent := nextRequest(dsh, ids[0]).Raw
	assert.Contains(t, sent, "Hello")
	assert.NotContains(t, sent, "The second turn")
	all, folder := source.all(), *source.row(ids[0]).Cwd
	dsh.Stop()

	goesOn := func(t *testing.T, f *fixture, folder string) *dshtest.DSH {
		dsh := f.startDSH()
		f.agreesWith(dsh)
		assert.ElementsMatch(t, all, f.all())
		assert.Equal(t, []string{ids[2]}, dsh.Workspaces().Archived)
		workspaces := dsh.Workspaces().Items
		assert.Subset(t, workspaces[len(workspaces)-1].SessionIDs, ids[:3])
		sent := nextRequest(dsh, ids[0]).Raw
		assert.Contains(t, sent, "The second turn")
		assert.Contains(t, sent, "Answer in haiku.")
		continuesIn(t, dsh, ids[1], folder)
		return dsh
	}
	t.Run("copied back by hand, as the manual says", func(t *testing.T) {
		found, _ := filepath.Glob(filepath.Join(source.drive(), "dsh-backup-*", "latest"))
		require.Len(t, found, 1)
		home := filepath.Join(tempDir(t), ".dsh")
		require.NoError(t, os.CopyFS(home, os.DirFS(found[0])))
		goesOn(t, openHome(t, home), folder)
	})
	t.Run("restored on another machine", func(t *testing.T) {
		// Installed packages are in no backup, and DSH would not start without this one.
		patch := "profiles/web/cordis.patch.yml"
		source.write(source.home.Join(patch), "- insert:\n    - id: absent\n      name: dsh-absent-plugin\n")
		empty, emptyFolder := source.addEmptyWorkspace("Plans")
		withPlugin := source.backUp().Backup
		f, request := openHome(t, tempDir(t)), source.fromBackup(newest.Backup)
		request.Folders = map[string]string{folder: tempDir(t)}
		f.do(request)
		f.do(asked{Action: "restore-backup", Source: source.drive(), Backup: withPlugin, All: true, IDs: []string{"configuration", empty}})
		assert.Contains(t, f.read(f.home.Join(patch)), "dsh-absent-plugin")
		dsh := goesOn(t, f, request.Folders[folder])
		assert.Equal(t, "Hello", listedBy(dsh, ids[2]).Title)
		assert.Equal(t, emptyFolder, dsh.Workspaces().Items[0].Path)
	})
}
