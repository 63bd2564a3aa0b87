package keeper_test

import (
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"dsh-keeper/backend/internal/capability/backups"
	"dsh-keeper/backend/internal/capability/sample"
	"dsh-keeper/backend/internal/fsx"
	"dsh-keeper/backend/internal/store/backup"
	"dsh-keeper/backend/internal/store/state"
	"dsh-keeper/backend/internal/wording"
	"dsh-keeper/backend/keeper"
)

func TestABackupHoldsTheUsersOwnAndNoCredentials(t *testing.T) {
	t.Parallel()
	wanted := []string{
		"settings.yaml", "cordis.patch.yml", "profiles/web/package.json", "AGENTS.md", "skills/评审/SKILL.md", ".agent-presets/mine/agent.cordis.yml", attachedPath,
		"settings.yaml.imported",
	}
	files := map[string]string{}
	for _, name := range wanted {
		files[name] = "[]"
	}
	for _, name := range []string{
		".credentials.yaml", ".env", "profiles/web/.npmrc", "skills/评审/.env", "skills/评审/node_modules/a.js", "profiles/node_modules/a/package.json",
		"keeper/checkpoints/a", "keeper/bridge/hosts/1.json", "cache/attachments/a", "attachments/v1/tmp/a",
		"keeper/restore-points.json", "skills/a/.envrc", "skills/a/prod.env", "skills/a/credentials.json", "skills/a/id_ed25519", "skills/a/.netrc",
	} {
		files[name] = "left out"
	}
	f := openSpec(t, sample.Spec{Files: files, Conversations: []talk{{ID: "a", Favorite: true, Snapshots: 1}, {ID: "sub", Owner: "a"}}})
	f.set("deleteTo", "bin")
	if runtime.GOOS != "windows" {
		require.NoError(t, os.Symlink(f.home.Join(".credentials.yaml"), f.home.Join("skills", "link.md")))
		require.NoError(t, os.Symlink(f.home.Join(".env"), f.home.Keeper("prices.json")))
	}
	before, created := f.dshFiles(), f.backUp()

	wanted = append(wanted, "storages/workspace.json", "keeper/marks.json", "keeper/settings.json")
	for _, id := range []string{"a", "sub"} {
		name, _ := filepath.Rel(f.home.Dir, f.row(id).Log)
		wanted = append(wanted, filepath.ToSlash(name))
	}
	plain := f.filesIn(created.Latest)
	assert.ElementsMatch(t, wanted, slices.Collect(maps.Keys(plain)))
	assert.Equal(t, plain, f.backedUp(created.Backup))
	for name, text := range plain {
		assert.Equal(t, f.read(f.home.Join(name)), text)
	}
	assert.Equal(t, []int{1, len(wanted)}, []int{created.Conversations, created.Files})
	assert.Equal(t, before, f.dshFiles())
}

func TestABackupCostsOnlyWhatIsNewAndEndsAtAWholeFrame(t *testing.T) {
	t.Parallel()
	f := open(t, talk{ID: "a", Turns: 3, ReplyBytes: 200_000}, talk{ID: "plain", Plain: true})
	a, plain := f.firstTurnOf("a"), f.row("plain").Log
	whole := f.read(plain)
	f.write(plain, whole+`{"type":"tur`)
	a.become(a.upTo(1) + a.turns[1][:20])
	first := f.backUp()
	assert.Equal(t, a.upTo(1), f.backedUp(first.Backup)[a.name])
	assert.Contains(t, slices.Collect(maps.Values(f.backedUp(first.Backup))), whole)

	size := fsx.Measure(f.drive()).Bytes
	a.cutTo(2)
	var written []string
	stop := f.faults.InterceptIn(first.Latest, func(op, path string) error {
		written = append(written, op+" "+filepath.Base(path))
		return nil
	})
	second := f.backUp()
	stop()
	assert.Equal(t, []string{"extend session.jsonl.zstd", "touch session.jsonl.zstd"}, written)
	assert.InDelta(t, len(a.turns[1]), fsx.Measure(f.drive()).Bytes-size, 4096)
	assert.InDelta(t, len(a.turns[1]), second.AddedBytes, 4096)
	assert.Equal(t, a.upTo(1), f.backedUp(first.Backup)[a.name])
	assert.Equal(t, a.upTo(2), f.backedUp(second.Backup)[a.name])

	// A drive with coarse times, or in another time zone, costs a reading and no writing.
	for name := range f.filesIn(first.Latest) {
		require.NoError(t, os.Chtimes(filepath.Join(first.Latest, name), time.Time{}, time.Now().Add(time.Hour).Truncate(2*time.Second)))
	}
	assert.Less(t, f.backUp().AddedBytes, int64(4096))
	assert.Empty(t, f.backupProblems())
}

func TestHarmInTheHomeSpoilsNoBackupAndTheLastSoundCopyStays(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		harm func(*growing) string
		note string
	}{
		"cut":      {func(g *growing) string { return g.upTo(1) }, "backup-keeps-longer"},
		"emptied":  {func(*growing) string { return "" }, "backup-keeps-sound"},
		"zeroed":   {func(g *growing) string { return strings.Repeat("\x00", len(g.upTo(2))) }, "backup-keeps-sound"},
		"garbled":  {func(g *growing) string { return g.upTo(2)[:len(g.upTo(2))-9] + "123456789" }, "backup-keeps-sound"},
		"repeated": {func(g *growing) string { return g.upTo(2) + g.turns[1] }, "backup-keeps-sound"},
	} {
		t.Run(name, func(t *testing.T) {
			f, now := open(t, talk{ID: "a", Turns: 2}, talk{ID: "deleted", Title: "A secret"}), time.Now().Add(time.Hour)
			for _, period := range []string{"Daily", "Weekly", "Monthly"} {
				f.set("backupKeep"+period, "0")
			}
			a, deleted := f.firstTurnOf("a"), f.read(f.row("deleted").Log)
			a.cutTo(2)
			f.backUpAt(now)
			sound := f.backups()[0].Backup

			a.become(c.harm(a))
			f.do(to("permanent", remove("deleted")))
			assert.Equal(t, []string{c.note, "backup-gone"}, f.backUpAt(now.Add(time.Hour)))
			assert.Contains(t, slices.Collect(maps.Values(f.backedUp(sound))), deleted)
			assert.Empty(t, f.backUpAt(now.Add(400*day)))
			all := f.backups()
			require.Len(t, all, 2)
			assert.Equal(t, []any{sound, true, 1}, []any{all[1].Backup, all[1].Partial, all[1].Conversations})
			assert.Equal(t, map[string]string{a.name: a.upTo(2)}, f.backedUp(sound))
			assert.NotContains(t, slices.Collect(maps.Values(f.filesIn(f.drive()))), deleted)
			assert.Empty(t, f.backupProblems())

			f.do(f.fromBackup(sound, "a"))
			assert.Equal(t, a.upTo(2), f.read(a.log))
			f.backUpAt(now.Add(800 * day))
			assert.Len(t, f.backups(), 1)
			assert.Empty(t, f.filesIn(filepath.Join(all[0].Folder, "earlier")))
		})
	}
}

func TestVerifyFindsDamageAnywhereAndTheNextBackupMendsWhatItCan(t *testing.T) {
	t.Parallel()
	f := open(t, talk{ID: "a", Turns: 2})
	a := f.firstTurnOf("a")
	f.write(f.home.Join("settings.yaml"), "old: true")
	first := f.backUp()
	a.cutTo(2)
	f.write(f.home.Join("settings.yaml"), "old: false")
	f.backUp()
	set := filepath.Dir(first.Latest)
	for name, text := range f.filesIn(set) {
		if name == "README.txt" {
			continue
		}
		path, middle := filepath.Join(set, name), len(text)/2
		for _, spoiled := range []string{text[:middle] + string([]byte{text[middle] ^ 1}) + text[middle+1:], text[:middle], text + "more"} {
			f.write(path, spoiled)
			if problems := f.backupProblems(); !strings.HasPrefix(name, "earlier") || len(spoiled) <= len(text) {
				require.Len(t, problems, 1, name)
				assert.Equal(t, path, problems[0].Path)
			}
		}
		f.write(path, text)
	}

	// Decay changes neither size nor time, and this log is too old to be read again by itself.
	require.NoError(t, os.Chtimes(a.log, time.Time{}, time.Now().Add(-day)))
	f.backUp()
	copied := filepath.Join(first.Latest, a.name)
	was := fsx.StampOf(copied).Time()
	f.write(copied, "x"+a.upTo(2)[1:])
	require.NoError(t, os.Chtimes(copied, time.Time{}, was))
	require.Len(t, f.backupProblems()[0].Backups, 3)
	a.cutTo(1)
	f.expect(f.fromBackup(f.backups()[0].Backup, "a"), outcomes{"a": "skipped: backup-damaged"})
	a.cutTo(2)
	f.backUp()
	assert.Empty(t, f.backupProblems())
}

func TestKeeperRemovesNothingThatItDidNotWrite(t *testing.T) {
	t.Parallel()
	f, other, now := open(t, talk{ID: "a"}), open(t, talk{ID: "b"}), time.Now().Add(time.Hour)
	f.set("backupKeepDaily", "0")
	f.set("backupKeepWeekly", "0")
	f.set("backupKeepMonthly", "0")
	latest := f.backUp().Latest
	theirs, err := other.Backups.Create(t.Context(), f.drive(), nil)
	require.NoError(t, err)
	untouched := f.filesIn(filepath.Dir(theirs.Latest))
	mine := []string{"../notes.txt", "../earlier/notes.txt", "../lists/a.zst", "../backups/2020-01-01-000000-00000000 (conflict).json", "notes.txt", "AGENTS.md"}
	for _, name := range mine {
		f.write(filepath.Join(latest, name), "mine: "+name)
	}
	f.write(f.home.Join("AGENTS.md"), "the home's")
	assert.Equal(t, []string{"backup-found"}, f.backUpAt(now.Add(900*day)))

	left := slices.Collect(maps.Values(f.filesIn(f.drive())))
	for _, name := range mine {
		assert.Contains(t, left, "mine: "+name)
	}
	assert.Equal(t, untouched, f.filesIn(filepath.Dir(theirs.Latest)))
	all := f.backups()
	require.Len(t, all, 2)
	assert.Equal(t, []bool{true, false}, []bool{all[0].Own, all[1].Own})

	// A new home in the place of a lost one leaves that one's backups alone.
	lost := f.filesIn(filepath.Dir(latest))
	require.NoError(t, os.RemoveAll(f.home.Dir))
	require.NoError(t, os.Mkdir(f.home.Dir, 0o700))
	_, _, err = f.Backups.Resolve(f.drive(), backups.Latest)
	assert.ErrorIs(t, err, wording.Kind("backup-ambiguous"))
	f.backUp()
	assert.Equal(t, lost, f.filesIn(filepath.Dir(latest)))
}

func TestNamesThatNotEveryDriveHoldsAreKeptAside(t *testing.T) {
	t.Parallel()
	if runtime.GOOS != "linux" {
		t.Skip("only Linux has such names")
	}
	files := map[string]string{"skills/a/Read.md": "upper", "skills/a/read.md": "lower", "skills/a/what?.md": "odd", "skills/a/run.sh": "true"}
	f := openSpec(t, sample.Spec{Files: files, Conversations: []talk{{ID: "a"}}})
	require.NoError(t, os.Chmod(f.home.Join("skills/a/run.sh"), 0o700))
	created := f.backUp()
	assert.Equal(t, map[string]string{"a/Read.md": "upper", "a/run.sh": "true"}, f.filesIn(filepath.Join(created.Latest, "skills")))
	assert.Equal(t, []string{"backup-aside", "backup-aside"}, reasonCodes(created.Notes))
	before := f.filesIn(f.home.Join("skills"))
	require.NoError(t, os.RemoveAll(f.home.Join("skills")))
	f.backUp()
	f.do(f.configFrom(created.Backup))
	assert.Equal(t, before, f.filesIn(f.home.Join("skills")))
	info, err := os.Stat(f.home.Join("skills/a/run.sh"))
	require.NoError(t, err)
	assert.EqualValues(t, 0o700, info.Mode().Perm())
}

func TestABackupIsRefusedWhereItWouldMislead(t *testing.T) {
	t.Parallel()
	f := open(t, talk{ID: "a"})
	refusal := func(to string) string {
		_, err := f.Backups.Create(t.Context(), to, nil)
		return wording.Of(err).Code
	}
	inside := []string{f.home.Dir, f.home.Join("backups"), f.home.Keeper("a", "b")}
	if link := filepath.Join(f.user, "link"); os.Symlink(f.home.Dir, link) == nil {
		inside = append(inside, filepath.Join(link, "backups"))
	}
	for _, folder := range inside {
		assert.Equal(t, "backup-in-home", refusal(folder))
		assert.ErrorIs(t, f.Settings.Set(t.Context(), "backupFolder", folder), wording.Kind("backup-in-home"))
	}
	assert.NoDirExists(t, f.home.Join("backups"))
	assert.Equal(t, "backup-no-folder", refusal(""))
	assert.Equal(t, "backup-not-whole-path", refusal("relative"))
	assert.Equal(t, "backup-away", refusal(filepath.Join(f.user, "unplugged", "backups")))

	latest := f.backUp().Latest
	whole := f.filesIn(latest)
	require.NoError(t, os.Rename(f.home.Sessions(), f.home.Join("away")))
	assert.Equal(t, "backup-unlisted", refusal(f.drive()))
	assert.Equal(t, whole, f.filesIn(latest))
}

func TestTheScheduleWarnsOfAFailureAtOnceAndOfAMissingDriveWhenOverdue(t *testing.T) {
	t.Parallel()
	f, now := open(t, talk{ID: "a"}), time.Now().Add(time.Minute)
	run := func(after time.Duration) state.BackupStatus {
		status, _ := f.Backups.RunIfDue(t.Context(), now.Add(after))
		return status
	}
	f.set("backupFolder", f.drive())
	assert.Equal(t, state.BackupStatus{}, run(0))
	assert.NoDirExists(t, f.drive())
	f.backUpAt(now)
	run(59 * time.Minute)
	require.Len(t, f.backups(), 1)

	// The place where a drive was mounted stays, empty.
	require.NoError(t, os.Rename(f.drive(), f.drive()+" away"))
	require.NoError(t, os.Mkdir(f.drive(), 0o700))
	status := run(2 * time.Hour)
	assert.ErrorIs(t, status.Problem, backup.ErrAway)
	assert.Nil(t, status.Warning)
	assert.Equal(t, "backup-overdue", run(26*time.Hour).Warning.Code)
	require.NoError(t, os.Remove(f.drive()), "nothing was written there")
	require.NoError(t, os.Rename(f.drive()+" away", f.drive()))
	assert.Nil(t, run(27*time.Hour).Warning)
	assert.Len(t, f.backups(), 2)
}

func TestServeTakesTheBackupsAndTellsOfAFailure(t *testing.T) {
	t.Parallel()
	f := open(t, talk{ID: "a"})
	f.write(f.drive(), "a file")
	f.set("backupFolder", f.drive())
	f.set("backupSchedule", "daily")
	await := f.serve()
	warning := await("the warning", ofKind(keeper.EventBackupWarned)).Warnings[0]
	assert.Equal(t, []string{"backup-failed", "backup-not-folder"}, []string{warning.Code, warning.Cause.Code})
	assert.Equal(t, warning, f.overview().Backups.Warning)

	f.set("backupFolder", f.drive()+" 2")
	await("the backup", func(keeper.Event) bool { return f.overview().Backups.LastAt != nil })
	assert.Nil(t, f.overview().Backups.Warning)
}

func TestTwoProcessesBackUpOneHomeInTurn(t *testing.T) {
	t.Parallel()
	f := open(t, talk{ID: "a"}, talk{ID: "b"})
	var both sync.WaitGroup
	for range 2 {
		other := *f
		other.reopen()
		both.Go(func() {
			_, err := other.Backups.Create(t.Context(), f.drive(), nil)
			assert.NoError(t, err)
		})
	}
	both.Wait()
	all := f.backups()
	require.Len(t, all, 2)
	assert.Equal(t, all[0].Folder, all[1].Folder)
	assert.Empty(t, f.backupProblems())
}
