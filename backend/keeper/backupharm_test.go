package keeper_test

import (
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"dsh-keeper/backend/internal/capability/backups"
	"dsh-keeper/backend/internal/store/backup"
	"dsh-keeper/backend/internal/wording"
)

func (f *fixture) latestBackup() string {
	f.t.Helper()
	id, _, err := f.Backups.Resolve(f.drive(), backups.Latest)
	require.NoError(f.t, err)
	return id
}

func TestTheLatestBackupIsTheLastTakenWhateverTheClockSaid(t *testing.T) {
	t.Parallel()
	f := open(t, talk{ID: "a", Turns: 2})
	a := f.firstTurnOf("a")
	f.backUpAt(time.Now().Add(400 * day))
	a.cutTo(2)
	last := f.backUp().Backup
	assert.Equal(t, last, f.latestBackup())
	a.become("\x00no log")
	assert.Equal(t, last, f.damage()[0].SoundCopy.Backup)

	// A new computer may take a backup before anything is restored to it.
	fresh := openHome(t, tempDir(t))
	_, err := fresh.Backups.Create(t.Context(), f.drive(), nil)
	require.NoError(t, err)
	id, _, err := fresh.Backups.Resolve(f.drive(), backups.Latest)
	require.NoError(t, err)
	assert.Equal(t, last, id)
}

func TestTheScheduleDoesNotFollowAHomeThatHasLostEveryConversation(t *testing.T) {
	t.Parallel()
	f, now := open(t, talk{ID: "a"}, talk{ID: "b"}), time.Now().Add(time.Hour)
	f.backUpAt(now)
	latest := filepath.Join(f.backups()[0].Folder, "latest")
	whole := f.filesIn(latest)
	require.NoError(t, os.RemoveAll(f.home.Sessions()))
	require.NoError(t, os.Mkdir(f.home.Sessions(), 0o700))

	status, _ := f.Backups.RunIfDue(t.Context(), now.Add(2*day))
	require.NotNil(t, status.Warning)
	assert.Equal(t, "backup-emptied", status.Warning.Cause.Code)
	assert.Equal(t, whole, f.filesIn(latest))
	f.backUp()
	f.backUpAt(now.Add(3 * day))
}

func TestADriveThatAnswersWithErrorsSpoilsNoBackup(t *testing.T) {
	t.Parallel()
	f := open(t, talk{ID: "a"})
	f.write(f.home.Join("settings.yaml"), "n: 1")
	first := f.backUp()
	f.write(f.home.Join("settings.yaml"), "n: 2")
	// Looking below a file fails, as anything may on a share.
	earlier := filepath.Join(filepath.Dir(first.Latest), "earlier")
	f.write(earlier, "")
	_, err := f.Backups.Create(t.Context(), f.drive(), nil)
	assert.Error(t, err)
	require.NoError(t, os.Remove(earlier))
	assert.Empty(t, f.backupProblems())
}

func TestALogThatShrinksWhileItIsCopiedLeavesNothingBehind(t *testing.T) {
	t.Parallel()
	f := open(t, talk{ID: "a", Turns: 2}, talk{ID: "b"})
	a := f.firstTurnOf("a")
	a.cutTo(2)
	latest := f.backUp().Latest
	a.cutTo(1)
	stop := f.faults.InterceptIn(latest, func(string, string) error { return os.Truncate(a.log, 10) })
	created, err := f.Backups.Create(t.Context(), f.drive(), nil)
	stop()
	require.NoError(t, err)
	require.Equal(t, []string{"backup-file-changed"}, reasonCodes(created.Problems))

	require.NoError(t, os.RemoveAll(filepath.Dir(a.log)))
	assert.Equal(t, f.backedUp(f.backUp().Backup), f.filesIn(latest))
	assert.Empty(t, f.backupProblems())
}

func TestRetentionSparesWhatAKeptBackupMayNeedWhileItCannotBeRead(t *testing.T) {
	t.Parallel()
	f, now := open(t, talk{ID: "a"}), time.Now().Add(time.Hour)
	for _, period := range []string{"Daily", "Weekly", "Monthly"} {
		f.set("backupKeep"+period, "0")
	}
	for _, hours := range []int{0, 20, 22} {
		f.write(f.home.Join("AGENTS.md"), strings.Repeat("x", hours))
		f.backUpAt(now.Add(time.Duration(hours) * time.Hour))
	}
	b, err := backup.Open(f.drive(), f.backups()[1].Backup)
	require.NoError(t, err)
	list := filepath.Join(string(b.Set), "lists", b.Lists[0])
	// A sync tool has taken it away for a while.
	require.NoError(t, os.Rename(list, list+" away"))
	assert.Equal(t, []string{"backup-not-pruned"}, f.backUpAt(now.Add(26*time.Hour)))
	require.NoError(t, os.Rename(list+" away", list))
	assert.Empty(t, f.backupProblems())
}

func TestOnlyACopyThatWasReadIsCalledSound(t *testing.T) {
	t.Parallel()
	f, now := open(t, talk{ID: "a", Turns: 3}, talk{ID: "new"}), time.Now().Add(time.Hour)
	a, arrives := f.firstTurnOf("a"), f.firstTurnOf("new")
	garbled := func(log string) string { return log[:len(log)-9] + "123456789" }
	require.NoError(t, os.Remove(arrives.log))
	a.become(garbled(a.upTo(2)))
	f.backUpAt(now)

	a.become(garbled(a.upTo(2)) + a.turns[2])
	arrives.become(garbled(arrives.upTo(1)))
	assert.Equal(t, []string{"backup-takes-damaged", "backup-takes-damaged"}, f.backUpAt(now.Add(time.Hour)))
	for _, finding := range f.damage() {
		assert.Nil(t, finding.SoundCopy)
	}

	// What can still be read of a damaged log is worth keeping too.
	partly := f.latestBackup()
	a.become("\x00no log")
	f.backUpAt(now.Add(2 * time.Hour))
	f.backUpAt(now.Add(400 * day))
	assert.Equal(t, garbled(a.upTo(2))+a.turns[2], f.backedUp(partly)[a.name])
}

func TestDoctorOffersNoCopyThatOnlyTheEarlierDSHLoads(t *testing.T) {
	t.Parallel()
	f := open(t, talk{ID: "a", Format: 4}, talk{ID: "b", Format: 4})
	a, lines := f.firstTurnOf("a"), f.linesOf(f.row("a").Log)
	a.become(a.upTo(1) + framed([]string{`{"type":"plugin:mine/note","seq":` + strconv.Itoa(len(lines)-1) + `,"time":1,"data":{}}`}))
	f.backUp()
	a.become("\x00no log")
	assert.Nil(t, f.damage()[0].SoundCopy)
}

func TestNoBackupGoesIntoAFolderThatItHolds(t *testing.T) {
	t.Parallel()
	f := open(t, talk{ID: "a"})
	require.NoError(t, os.Mkdir(f.drive(), 0o700))
	if os.Symlink(f.drive(), f.home.Join("skills")) != nil {
		t.Skip("this user may make no links")
	}
	_, err := f.Backups.Create(t.Context(), filepath.Join(f.drive(), "backups"), nil)
	assert.ErrorIs(t, err, wording.Kind("backup-in-home"))
}
