package keeper_test

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"dsh-keeper/backend/internal/dsh/registry"
)

// addEmptyWorkspace gives the id of the item that restores it.
func (f *fixture) addEmptyWorkspace(title string) (id, folder string) {
	folder = tempDir(f.t)
	place := &registry.Placement{WorkspaceID: title, Path: folder, Title: title}
	require.NoError(f.t, registry.Apply(f.home.Writer, f.home.Registry(), []registry.Edit{{Op: registry.Open, Place: place}}))
	return "workspace:" + title, folder
}

func scheduleOf(version int, tasks string) string {
	return fmt.Sprintf(`{"unit":{"name":"schedule","version":%d},"global":null,"tables":{"tasks":{%s}}}`, version, tasks)
}

func TestEverythingIncludesEmptyWorkspacesAndScheduledTasks(t *testing.T) {
	t.Parallel()
	source, f := open(t, talk{ID: "a"}), openHome(t, tempDir(t))
	empty, folder := source.addEmptyWorkspace("Plans")
	lost, gone := source.addEmptyWorkspace("Lost")
	require.NoError(t, os.Remove(gone))
	source.write(source.home.Schedule(), scheduleOf(2, fmt.Sprintf(`
		"n.1":{"target":{"kind":"new","create":{"cwd":%q}},"record":{"id":"n.1","title":"Nightly"}},
		"over":{"status":"ended","sessionId":"a","record":{"id":"over"}},
		"both":{"sessionId":"a","record":{"id":"both","title":"Older"}}`, folder)))
	own := scheduleOf(2, `"both":{"sessionId":"x","record":{"id":"both","title":"Newer"}}`)
	f.write(f.home.Schedule(), own)
	request := source.fromBackup(source.backUp().Backup)
	request.Folders = map[string]string{folder: tempDir(t)}

	// DSH would overwrite both files from its memory.
	f.AssumeDSH(true)
	f.apply(request)
	require.Equal(t, own, f.read(f.home.Schedule()))
	f.AssumeDSH(false)
	assert.Equal(t, outcomes{"a": "done: import-into", empty: "done: backup-workspace", "scheduled-tasks": "done: backup-tasks"}, f.runQueue())
	assert.Equal(t, "Plans", gjson.Get(f.read(f.home.Registry()), fmt.Sprintf("tables.workspaces.@values.#(path==%q).title", request.Folders[folder])).Str)
	tasks := gjson.Get(f.read(f.home.Schedule()), "tables.tasks").Map()
	assert.Equal(t, []string{"paused", request.Folders[folder], "ended", "Newer", ""}, []string{
		tasks["n.1"].Get("status").Str, tasks["n.1"].Get("target.create.cwd").Str, tasks["over"].Get("status").Str,
		tasks["both"].Get("record.title").Str, tasks["both"].Get("status").Str,
	})
	f.expect(request, outcomes{"a": "skipped: backup-has-all", lost: "skipped: import-unmapped"})

	// The first version of that file has no pause, and the tasks would run at once.
	source.write(source.home.Schedule(), scheduleOf(1, `"old":{"sessionId":"a","record":{"id":"old","title":"Weekly"}}`))
	items := f.preview(source.fromBackup(source.backUp().Backup)).Items
	why := items[len(items)-1].Why
	assert.Equal(t, []string{"backup-tasks-stay", "Weekly"}, []string{why.Code, why.Values["names"]})
}

func TestADamagedSubagentOrAttachmentIsNamedAndKeepsNothingElseFromComingBack(t *testing.T) {
	t.Parallel()
	source := open(t, talk{ID: "a"}, talk{ID: "sound", Owner: "a"}, talk{ID: "broken", Owner: "a"}, talk{ID: "decayed", Owner: "a"}, talk{ID: "cites"})
	source.attach("cites")
	source.write(source.home.Join(attachedPath), "damaged")
	broken, decayed := source.firstTurnOf("broken"), source.firstTurnOf("decayed")
	source.backUp()
	broken.become("\x00no log")
	created, f := source.backUp(), openHome(t, tempDir(t))
	source.write(filepath.Join(created.Latest, decayed.name), "decay")
	f.AssumeDSH(false)

	got := outcomesOf(f.apply(source.fromBackup(created.Backup)).Items)
	assert.ElementsMatch(t, []string{"a", "sound", "cites"}, f.all())
	assert.Equal(t, []string{"done: backup-attachment-left-out", "skipped: backup-damaged"}, []string{got["cites"], got["decayed"]})
	assert.Contains(t, got["broken"], "skipped")

	require.NoError(t, os.RemoveAll(source.dir("a")))
	source.do(source.fromBackup(created.Backup, "a"))
}

func TestARestoreSwitchesNoScheduleOnOrOff(t *testing.T) {
	t.Parallel()
	source, f := open(t, talk{ID: "a"}), open(t)
	f.set("backupSchedule", "daily")
	settings := source.home.Keeper("settings.json")
	for _, mark := range []string{"", "\uFEFF"} {
		f.set("deleteTo", "recycle")
		source.write(settings, mark+`{"version":1,"deleteTo":"bin","autoArchive":true,"autoCleanSnapshots":true,"backupSchedule":"off"}`)
		f.do(source.configFrom(source.backUp().Backup))
		got := f.Settings.Get()
		assert.Equal(t, []any{"bin", "daily", false, false}, []any{got.DeleteTo, got.BackupSchedule, got.AutoArchive, got.AutoCleanSnapshots})
	}
	source.write(settings, `{"version":1,`)
	f.apply(source.configFrom(source.backUp().Backup))
	assert.Equal(t, "daily", f.Settings.Get().BackupSchedule)
}
