package keeper_test

import (
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"dsh-keeper/backend/internal/capability/takeover"
	"dsh-keeper/backend/internal/change"
	"dsh-keeper/backend/internal/testkit/dshtest"
)

// notepad saves a file with a byte order mark and CRLF.
func (f *fixture) notepad(path, text string) {
	f.write(path, "\ufeff"+strings.ReplaceAll(text, "\n", "\r\n"))
}

func (f *fixture) plugins() takeover.Plugins {
	f.t.Helper()
	found, err := f.Plugins.Find(f.t.Context())
	require.NoError(f.t, err)
	return found
}

func (f *fixture) importFromPlugins(ids ...string) []change.Result {
	f.t.Helper()
	items, err := f.Plugins.Import(f.t.Context(), ids, nil)
	require.NoError(f.t, err)
	return items
}

type trashEntry map[string]any

// binInSessionTools moves a conversation and one file of its project into that plugin's bin, as the plugin does.
func (f *fixture) binInSessionTools(entry, id string) trashEntry {
	row, dir := f.row(id), f.home.Join("session-tools", "trash", entry)
	workspace := f.registry().Listing(id)
	f.write(filepath.Join(dir, "files", "src", "a.txt"), "written by "+id)
	require.NoError(f.t, os.Rename(f.dir(id), filepath.Join(dir, "session")))
	return trashEntry{
		"entryId": entry, "sessionId": id, "title": row.Title, "hadSessionDir": true, "sessionDir": nil, "deletedAt": 1790000000000,
		"workspaceId": workspace.ID, "workspaceTitle": workspace.Title, "workspacePath": workspace.Path,
		"files": []any{map[string]any{"rel": `src\a.txt`, "original": filepath.Join(workspace.Path, "src", "a.txt")}},
	}
}

func (f *fixture) saveSessionTools(trash ...trashEntry) {
	text, err := json.MarshalIndent(map[string]any{"version": 1, "trash": trash}, "", "  ")
	require.NoError(f.t, err)
	f.notepad(f.home.Join("session-tools", "state.json"), string(text))
}

func TestThePluginsSettingsAreImportedAndEachBadValueIsNamed(t *testing.T) {
	t.Parallel()
	f := open(t, talk{ID: "a"})
	forge, config := filepath.Join(f.user, "forge"), f.home.Join("auto-archive", "config.json")
	f.notepad(filepath.Join(forge, "snapshot-policy.json"), "{\n\"version\":1,\"autoSelect\":true,\"hours\":48}\n")
	f.notepad(filepath.Join(forge, "archive-delete-policy.json"), `{"version":1,"autoSelect":"true","hours":0}`)
	f.notepad(filepath.Join(forge, "archive-purge-policy.json"), `{"version":1,"enabled":false,"background":{"enabled":true}}`)
	f.notepad(config, `{"version":1,
		"autoArchive":{"enabled":true,"idleDays":21,"checkIntervalMinutes":1.5}, "cacheCleanup":{"enabled":false,"unusedDays":30},
		"protect":{"pinnedSessions":false,"sessionIds":["session-x"],"workspaces":["D:\\Work, old"]}, "limits":7, "dryRun":true}`)
	f.set("autoArchiveProtectIds", "mine")
	want, before := f.Settings.Get(), dshtest.Checksums(t, forge)
	dshFiles := f.dshFiles()

	offers := f.plugins().Offers
	assert.Equal(t, "plugin-snapshots-stay-off", offers[0].Notes[0].Code)
	assert.Equal(t, "plugin-archive-stays-off", offers[1].Notes[0].Code)
	_, err := f.Plugins.PreviewImport(t.Context(), nil)
	require.NoError(t, err)
	assert.Equal(t, want, f.Settings.Get())

	var named []string
	for _, item := range f.importFromPlugins() {
		if item.Status != "done" {
			named = append(named, item.Why.Values["key"]+" "+item.Why.Values["value"])
		}
	}
	assert.Equal(t, []string{`autoSelect "true"`, "hours 0", "autoArchive.checkIntervalMinutes 1.5", "limits 7"}, named)
	want.SnapshotPreTick, want.SnapshotPreTickHours, want.ArchiveRecyclesSnapshots = true, 48, false
	want.AutoCleanSnapshotsIdleDays = 2
	want.AutoArchiveIdleDays, want.AutoDropCacheIdleDays, want.AutoArchiveProtectPinned, want.AutoArchivePreviewOnly = 21, 30, false, true
	want.AutoArchiveProtectIDs, want.AutoArchiveProtectWorkspaces = []string{"mine", "session-x"}, []string{`D:\Work, old`}
	assert.Equal(t, want, f.Settings.Get())
	assert.Equal(t, before, dshtest.Checksums(t, forge))
	assert.Equal(t, dshFiles, f.dshFiles())

	f.set("autoArchiveIdleDays", "5")
	assert.Empty(t, f.plugins().Offers)
	f.write(config, `{"autoArchive":{"checkIntervalMinutes":90}}`)
	assert.Equal(t, []takeover.Change{{Key: "autoArchiveCheckMinutes", From: "30", To: "90"}}, f.plugins().Offers[0].Changes)
}

func TestTheForgesCleanupHoursAreRoundedUpToDays(t *testing.T) {
	t.Parallel()
	f := open(t, talk{ID: "a"})
	policy := filepath.Join(f.user, "forge", "archive-purge-policy.json")
	f.write(policy, `{"background":{"enabled":false,"hours":25}}`)
	assert.Empty(t, f.plugins().Offers)
	f.write(policy, `{"background":{"enabled":true,"hours":25}}`)
	assert.Equal(t, []takeover.Change{{Key: "autoCleanSnapshotsIdleDays", From: "30", To: "2"}}, f.plugins().Offers[0].Changes)
	f.write(policy, `{"background":{"enabled":true,"hours":-1}}`)
	assert.Equal(t, "background.hours", f.plugins().Offers[0].Faults[0].Values["key"])
}

func TestAnImportDoesNotWidenAScheduleThatIsOn(t *testing.T) {
	t.Parallel()
	f := open(t, talk{ID: "a"})
	f.write(f.home.Join("auto-archive", "config.json"), `{"autoArchive":{"idleDays":1,"checkIntervalMinutes":90},"dryRun":false}`)
	f.set("autoArchivePreviewOnly", "true")
	f.set("autoArchive", "true")
	want := f.Settings.Get()
	assert.Equal(t, "plugin-rules-held-back", f.plugins().Offers[0].Notes[0].Code)
	f.importFromPlugins()
	want.AutoArchiveCheckMinutes = 90
	assert.Equal(t, want, f.Settings.Get())

	f.set("autoArchive", "false")
	assert.Len(t, f.plugins().Offers[0].Changes, 2)
}

func TestImportedStarsAndLocksOutlastThePluginsFiles(t *testing.T) {
	t.Parallel()
	f := open(t, talk{ID: "session-a"}, talk{ID: "b"}, talk{ID: "unstarred"}, talk{ID: "own", Favorite: true})
	stars, locks := filepath.Join(f.user, "forge", "favorites.json"), f.home.SessionToolsState()
	f.write(stars, `{"favorites":{"a":{"at":"2026-11-01T08:00:00.000Z"},"unstarred":{},"own":{},"elsewhere":{}}}`)
	f.write(locks, `{"locked":["session-b"]}`)
	_, err := f.Marks.Set(t.Context(), "unfavorite", []string{"unstarred"})
	require.NoError(t, err)
	starredAt := f.row("session-a").FavoritedAt

	offers := f.plugins().Offers
	require.Len(t, offers, 2)
	assert.Equal(t, [][]string{{"session-a"}, {"b"}}, [][]string{offers[0].Marked, offers[1].Marked})
	assert.Equal(t, outcomes{"forge-stars": "done: plugin-keeps-forge", "session-tools-locks": "done: plugin-keeps-session-tools"},
		outcomesOf(f.importFromPlugins()))
	assert.Empty(t, f.plugins().Offers)

	require.NoError(t, errors.Join(os.Remove(stars), os.Remove(locks)))
	f.reopen()
	assert.Equal(t, starredAt, f.row("session-a").FavoritedAt)
	assert.True(t, f.row("b").Locked)
	assert.False(t, f.row("unstarred").Favorite)
}

func TestAnEntryOfSessionToolsIsCopiedOnceAndRestoresAsAnyOther(t *testing.T) {
	t.Parallel()
	f := open(t, talk{ID: "a", Title: "Notes", Snapshots: 2}, talk{ID: "b"})
	logs, file := f.logs(), filepath.Join(*f.row("a").Cwd, "src", "a.txt")
	entry := f.binInSessionTools("5f2c-entry", "a")
	f.saveSessionTools(entry)
	f.editInDSH("forget", "a")
	before := f.dshFiles()

	full := f.faults.Intercept(func(op, path string) error {
		if op == "write" && strings.HasSuffix(path, "a.txt") {
			return errors.New("no room")
		}
		return nil
	})
	assert.Equal(t, "failed", f.importFromPlugins()[0].Status)
	full()
	assert.Empty(t, f.entries())
	assert.NoDirExists(t, f.home.Keeper("import.tmp"))

	assert.Equal(t, outcomes{"5f2c-entry": "done"}, outcomesOf(f.importFromPlugins("5f2c")))
	assert.Equal(t, before, f.dshFiles())
	assert.Equal(t, []string{file}, f.entries()[0].Files)

	f.do(restore("a"))
	assert.Equal(t, logs, f.logs())
	assert.Equal(t, "written by a", f.read(file))
	assert.Empty(t, f.entries())
	assert.Empty(t, f.plugins().Offers)
	assert.Equal(t, outcomes{"5f2c-entry": "skipped: plugin-not-offered"}, outcomesOf(f.importFromPlugins("5f2c-entry")))

	dsh := f.startDSH()
	f.agreesWith(dsh)
	assert.Equal(t, []string{"a", "b"}, dsh.Workspaces().Items[0].SessionIDs)
	dsh.Say("a", "Still there?")
}

func TestAnEntryWhosePathsLeadElsewhereIsRefused(t *testing.T) {
	t.Parallel()
	f := open(t, talk{ID: "a"}, talk{ID: "b"}, talk{ID: "c"})
	entries := []trashEntry{{"entryId": "../..", "sessionId": "x"}, {"entryId": "empty", "sessionId": "y", "hadSessionDir": true}}
	for id, file := range map[string]map[string]any{
		"a": {"rel": "../../../state.json", "original": filepath.Join(*f.row("a").Cwd, "state.json")},
		"b": {"rel": "src/a.txt", "original": filepath.Join(f.user, "a.txt")},
		"c": {"rel": "src/a.txt", "original": "a.txt"},
	} {
		entry := f.binInSessionTools(id, id)
		entry["files"] = []any{file}
		entries = append(entries, entry)
	}
	f.saveSessionTools(entries...)
	assert.Equal(t, outcomes{
		"../..": "skipped: path-outside", "empty": "skipped: entry-incomplete",
		"a": "skipped: path-outside", "b": "skipped: path-outside", "c": "skipped: plugin-foreign-path",
	}, outcomesOf(f.importFromPlugins()))
	assert.Empty(t, f.entries())
}

func TestInstalledPluginsAndPendingDeletesAreNamed(t *testing.T) {
	t.Parallel()
	f := open(t, talk{ID: "session-a", Title: "Starred", Favorite: true})
	f.notepad(f.home.Join("profiles", "web", "package.json"),
		`{"dependencies":{"dsh-auto-archive":"1","other":"1"},"dsh":{"profile":{"bundles":["@local/session-manager"]}}}`)
	f.write(f.home.Join("profiles", "my $(profile)", "package.json"), `{"dependencies":{"dsh-archive-favorites-forge":"1","dsh-session-tools":"1"}}`)
	f.write(f.home.Join("profiles", "broken", "package.json"), `{`)
	f.notepad(f.home.Join("sessions", ".session-manager-pending-delete.json"),
		`{"version":1,"sessions":[{"id":"session-a"},{"id":"session-gone","moveToTrash":true},{"id":"session-a","moveToTrash":true}]}`)

	found := f.plugins()
	var commands []string
	for _, plugin := range found.Installed {
		commands = append(commands, plugin.Remove)
		assert.Contains(t, plugin.Reason, "Keeper's stars")
	}
	assert.Equal(t, []string{
		`dsh plugin --profile PROFILE remove "dsh-archive-favorites-forge"`, `dsh plugin --profile PROFILE remove "dsh-session-tools"`,
		`dsh plugin --profile web remove "dsh-auto-archive"`, `dsh plugin --profile web remove "@local/session-manager"`,
	}, commands)
	assert.Equal(t, []takeover.PendingDelete{
		{ID: "session-a", Title: new("Starred"), Permanent: true, Present: true, Protected: true}, {ID: "session-gone"},
	}, found.PendingDeletes)
	require.Len(t, found.Problems, 1)
	assert.Contains(t, found.Problems[0].Error(), "broken")
}
