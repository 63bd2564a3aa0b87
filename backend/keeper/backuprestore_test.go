package keeper_test

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"dsh-keeper/backend/internal/capability/sample"
	"dsh-keeper/backend/internal/fsx"
	"dsh-keeper/backend/internal/store/backup"
	"dsh-keeper/backend/internal/testkit/dshtest"
)

func TestARestoreNeverLosesNewerTurnsSilently(t *testing.T) {
	t.Parallel()
	f := twoWorkspaces(t, talk{ID: "a", Turns: 3, Snapshots: 1}, talk{ID: "sub", Owner: "a"}, talk{ID: "same"}, talk{ID: "gone", Favorite: true, Archived: true},
		talk{ID: "moved", Turns: 2, Snapshots: 1}, talk{ID: "cites"})
	f.attach("cites")
	a, gone := f.firstTurnOf("a"), f.dir("gone")
	id, moved := f.backUp().Backup, f.lines("moved")
	a.cutTo(3)
	require.NoError(t, os.RemoveAll(f.home.Attachments()))
	require.NoError(t, os.Remove(f.row("gone").Log))
	f.write(filepath.Join(gone, "session.lock"), "")
	f.do(moveTo(f.folder("other"), "moved"))
	f.firstTurnOf("moved")

	f.expect(f.fromBackup(id), outcomes{
		"a": "skipped: backup-has-newer", "cites": "done: backup-only-missing", "same": "skipped: backup-has-all",
		"gone": "done: import-into", "moved": "done: backup-replaces",
	})
	assert.Equal(t, a.upTo(3), f.read(a.log))
	assert.Equal(t, attachedText, f.read(f.home.Join(attachedPath)))
	assert.Equal(t, []bool{true, true}, []bool{f.row("gone").Favorite, f.row("gone").Archived})
	assert.Equal(t, f.folder("other"), *f.row("moved").Cwd)
	assert.Equal(t, strings.SplitN(moved, "\n", 2)[1], strings.SplitN(f.lines("moved"), "\n", 2)[1])
	assert.DirExists(t, filepath.Join(f.dir("moved"), "history-file"))

	before := f.logs()
	why := f.preview(f.fromBackup(id, "a")).Items[0].Why
	assert.Equal(t, []string{"backup-loses-turns", "2"}, []string{why.Code, why.Values["count"]})
	require.Equal(t, before, f.logs())
	f.expect(f.fromBackup(id, "a", "unknown"), outcomes{"a": "done: backup-loses-turns", "unknown": "skipped: backup-lacks"})
	assert.Equal(t, a.upTo(1), f.read(a.log))
	assert.Equal(t, "About a", *f.row("a").Title)
	assert.Empty(t, f.damage())

	entry := f.entries()[0]
	assert.Equal(t, id, *entry.Backup)
	f.expect(restore(entry.Entry), outcomes{entry.Entry: "done: undo-restore"})
	assert.Equal(t, before, f.logs())
}

func TestTheConfigurationComesBackAndLeavesBackupsOn(t *testing.T) {
	t.Parallel()
	f := openSpec(t, sample.Spec{Conversations: []talk{{ID: "a"}}, Files: map[string]string{"settings.yaml": "a: 1\n", "skills/a/SKILL.md": "Old"}})
	f.set("deleteTo", "bin")
	id := f.backUp().Backup
	f.expect(f.configFrom(id), outcomes{"configuration": "skipped: backup-config-same"})
	f.write(f.home.Join("settings.yaml"), "a: [")
	f.write(f.home.Join("skills/b/SKILL.md"), "New")
	require.NoError(t, os.RemoveAll(f.home.Join("skills/a")))
	f.set("deleteTo", "recycle")
	f.set("backupSchedule", "daily")

	item := f.do(f.configFrom(id)).Items[0]
	assert.Equal(t, outcomes{"settings.yaml": "done", "SKILL.md": "done", "settings.json": "done"}, fileOutcomes(item))
	assert.Equal(t, "a: 1\n", f.read(f.home.Join("settings.yaml")))
	assert.Equal(t, map[string]string{"a/SKILL.md": "Old", "b/SKILL.md": "New"}, f.filesIn(f.home.Join("skills")))
	assert.Equal(t, []string{"bin", "daily"}, []string{f.Settings.Get().DeleteTo, f.Settings.Get().BackupSchedule})
	f.do(restore(f.entries()[0].Entry))
	assert.Equal(t, "a: [", f.read(f.home.Join("settings.yaml")))
}

func TestPlainLogsComeIntoAnEmptyHomeWithTheirConfiguration(t *testing.T) {
	t.Parallel()
	patch := "- id: session-persistence-jsonl\n  config:\n    compression: none\n"
	source := openSpec(t, sample.Spec{Conversations: []talk{{ID: "a", Plain: true}}, Files: map[string]string{"cordis.patch.yml": patch}})
	id, f := source.backUp().Backup, openHome(t, tempDir(t))
	f.AssumeDSH(false)
	f.expect(source.fromBackup(id, "a"), outcomes{"a": "skipped: arrival-unsound"})
	f.do(source.fromBackup(id))
	assert.Equal(t, source.logs(), f.logs())
}

func TestDoctorOffersTheLastSoundCopyOfALogThatItCannotMend(t *testing.T) {
	t.Parallel()
	f := open(t, talk{ID: "a", Turns: 2}, talk{ID: "mendable"})
	a := f.firstTurnOf("a")
	f.backUp()
	a.cutTo(2)
	sound := f.backUp().Backup
	a.become("\x00no log")
	f.write(f.row("mendable").Log, framed(f.linesOf(f.row("mendable").Log)))
	f.backUp()

	findings := f.damage()
	require.Len(t, findings, 2)
	for _, finding := range findings {
		if *finding.ID == "mendable" {
			assert.Nil(t, finding.SoundCopy)
			continue
		}
		require.Equal(t, sound, finding.SoundCopy.Backup)
		f.do(asked{Action: "restore-backup", Source: finding.SoundCopy.From, Backup: sound, IDs: []string{"a"}})
	}
	assert.Equal(t, a.upTo(2), f.read(a.log))
	assert.Len(t, f.damage(), 1)
}

// A backup that is made to order has valid checksums, so only the checks of its paths stand in its way.
func TestAHostileBackupWritesNothingThatABackupCannotHold(t *testing.T) {
	t.Parallel()
	source, f := open(t, talk{ID: "a"}), open(t, talk{ID: "own"})
	f.write(f.home.Join(".credentials.yaml"), "mine")
	wrongHash := "attachments/v1/objects/00/" + strings.Repeat("0", 64)
	source.cite("a", filepath.Base(wrongHash))
	log, bait := source.row("a").Log, filepath.Join(source.user, "bait")
	source.write(bait, "bait")
	forge := func(edit func(*backup.Draft)) string {
		draft, err := backup.SetIn(f.drive(), fmt.Sprint(time.Now().UnixNano())).Begin(fsx.Direct, "home", "machine", time.Now())
		require.NoError(t, err)
		sources := []backup.Source{{Path: "x/session.jsonl.zstd", From: log}}
		for _, name := range []string{"x/planted.js", ".credentials.yaml", "skills/a/.env", "keeper/queue.json", "profiles/node_modules/a/index.js", wrongHash} {
			sources = append(sources, backup.Source{Path: name, From: bait})
		}
		require.NoError(t, draft.Take(t.Context(), sources, nil, func(int, int) {}))
		draft.Conversation["a"] = backup.Conversation{ID: "a", Log: "x/session.jsonl.zstd", Cwd: f.folder("project")}
		edit(draft)
		require.NoError(t, draft.Commit())
		return draft.ID
	}
	before := f.dshFiles()
	for _, name := range []string{"../bait", "skills/../../bait", "/bait", `skills\..\..\bait`, "C:bait", ""} {
		id := forge(func(d *backup.Draft) {
			file := d.File["x/planted.js"]
			file.Path = name
			d.File[name] = file
		})
		_, err := f.Apply(t.Context(), f.fromBackup(id), nil)
		assert.ErrorIs(t, err, backup.ErrDamaged, name)
	}
	id := forge(func(d *backup.Draft) {
		d.Conversation = map[string]backup.Conversation{"own": {ID: "own", Log: "x/session.jsonl.zstd"}}
	})
	f.expect(f.fromBackup(id, "own"), outcomes{"own": "skipped: log-other-id"})
	id = forge(func(d *backup.Draft) {
		at := filepath.Join(d.Set.Latest(), "x", "session.jsonl.zstd")
		require.NoError(t, os.Remove(at))
		_ = os.Symlink(log, at)
	})
	assert.Equal(t, "skipped", f.apply(f.fromBackup(id, "a")).Items[0].Status)
	require.Equal(t, before, f.dshFiles())

	f.expect(f.fromBackup(forge(func(*backup.Draft) {})), outcomes{"a": "done: backup-attachment-left-out"})
	for name, text := range f.filesIn(f.home.Dir) {
		assert.NotEqual(t, "bait", text, name)
	}
}

const frozenBackups = "testdata/stored/backups-v1"

// TestFreezeBackups writes that fixture into the folder that KEEPER_FREEZE names.
func TestFreezeBackups(t *testing.T) {
	t.Parallel()
	out := os.Getenv("KEEPER_FREEZE")
	if out == "" {
		t.Skip("run by hand when a stored format changes")
	}
	f := openToFreeze(t, talk{ID: "a", Title: "销售数据分析", Turns: 2, Favorite: true}, talk{ID: "sub", Owner: "a"}, talk{ID: "deleted", Archived: true})
	f.user = frozenRoot
	f.attach("deleted")
	f.write(f.home.Join("settings.yaml"), "first: true\n")
	a := f.firstTurnOf("a")
	f.backUp()
	a.cutTo(2)
	f.do(to("permanent", remove("deleted")))
	f.write(f.home.Join("settings.yaml"), "first: false\n")
	set := filepath.Dir(f.backUp().Latest)
	f.write(filepath.Join(set, "unfinished.json"), `{"version":1,"paths":["AGENTS.md"]}`)
	f.write(filepath.Join(f.drive(), "backups.json"), f.read(f.home.Keeper("backups.json")))
	require.NoError(t, os.CopyFS(out, os.DirFS(f.drive())))
}

func TestTheFrozenBackupsRestore(t *testing.T) {
	t.Parallel()
	assert.Equal(t, "7d423f90d4942f76", fmt.Sprintf("%.8x", sha256.Sum256(fmt.Append(nil, dshtest.Checksums(t, frozenBackups)))))
	f := open(t)
	require.NoError(t, os.CopyFS(f.drive(), os.DirFS(frozenBackups)))
	f.write(f.home.Keeper("backups.json"), f.read(filepath.Join(f.drive(), "backups.json")))
	assert.Empty(t, f.backupProblems())
	all := f.backups()
	require.Len(t, all, 2)
	for _, empty := range []string{"old", "other"} {
		require.NoError(t, os.MkdirAll(f.folder(empty), 0o700))
	}
	for i, turns := range []int{1, 2} {
		request := f.fromBackup(all[1-i].Backup)
		request.Folders = map[string]string{frozenRoot + "/workspaces": f.folder("")}
		f.do(request)
		assert.Equal(t, turns, strings.Count(f.lines("a"), `"turn/end"`))
		assert.Equal(t, fmt.Sprintf("first: %t\n", i == 0), f.read(f.home.Join("settings.yaml")))
	}
	assert.Equal(t, []any{"销售数据分析", true, true, "a"}, []any{*f.row("a").Title, f.row("a").Favorite, f.row("deleted").Archived, *f.row("sub").Parent})
	assert.Equal(t, attachedText, f.read(f.home.Join(attachedPath)))
	assert.Empty(t, f.damage())
	f.backUp()
	assert.Contains(t, f.read(f.home.Keeper("backups.json")), frozenRoot)
}
