package rollback

import (
	"os"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"dsh-keeper/backend/internal/store/bin"
)

const (
	ticked = "exact ticked"
	notes  = "notes.txt"
	// These are for an edit that is reversed from the log alone.
	textOnly = "approximate ticked rollback-text-only"
	unsure   = "approximate rollback-cannot-tell rollback-text-only"
)

// begin gives an agent in a project with one file, and the point before its first turn.
func begin(t *testing.T, saver, content string) (*agent, int64) {
	t.Parallel()
	a := newWorld(t).agent("talk", saver)
	a.put(notes, content)
	return a, a.prompt()
}

func TestNewTextWithATwinIsReversedOnlyWhereItsSurroundingsTellThemApart(t *testing.T) {
	original := "cost $& $1\n" + numbered(10) + "free\n"
	t.Run("with hunks", func(t *testing.T) {
		a, point := begin(t, nobody, original)
		a.edit(notes, "cost $& $1", "free")
		file := a.expect(a.id, point, textOnly, original)
		diff, _ := file.Diff()
		assert.Equal(t, "@@ -1,4 +1,4 @@\n-free\n+cost $& $1\n line 00\n line 01\n line 02\n", diff)
	})
	t.Run("without", func(t *testing.T) {
		a, point := begin(t, nobody, original)
		a.skims = true
		a.replace(notes, "cost $& $1", "free")
		assert.False(t, a.expect(a.id, point, "impossible rollback-not-found", a.get(notes)).Offered)
	})
}

func TestTheLogRulesOutAConflictByAWholeReadOrByTheFilesTime(t *testing.T) {
	for name, test := range map[string]struct {
		skims        bool
		from, to     string
		want, result string
	}{
		"untouched":                {true, "", "", textOnly, numbered(20)},
		"saved again, read whole":  {false, "line", "line", textOnly, numbered(20)},
		"saved again, skimmed":     {true, "line", "line", unsure, numbered(20)},
		"changed far off, read":    {false, "line 19", "mine", "approximate rollback-changed rollback-keeps-later", numbered(19) + "mine\n"},
		"changed far off, skimmed": {true, "line 19", "mine", unsure, numbered(19) + "mine\n"},
		"changed in the same place": {
			true, "second", "mine", "impossible rollback-changed rollback-not-found", strings.Replace(numbered(20), "line 02", "mine", 1),
		},
	} {
		t.Run(name, func(t *testing.T) {
			a, point := begin(t, nobody, numbered(20))
			a.skims = test.skims
			a.edit(notes, "line 02", "second")
			if test.from != "" {
				a.put(notes, strings.Replace(a.get(notes), test.from, test.to, 1))
			}
			a.expect(a.id, point, test.want, test.result)
		})
	}
}

func TestAnOverwriteIsExactOnlyWhereTheLogProvesItsOldBytes(t *testing.T) {
	a, first := begin(t, nobody, "the user's\r\n")
	a.write(notes, "one\r\ntwo")
	a.edit(notes, "one", "1")
	second := a.prompt()
	a.write(notes, "three\n")
	a.expect(a.id, second, ticked, "1\r\ntwo")
	a.expect(a.id, first, "approximate rollback-spelling", "the user's")

	a.put(notes, numbered(3))
	third := a.prompt()
	a.skims, a.nested = true, true
	a.write(notes, "four\n")
	a.expect(a.id, third, "impossible rollback-no-old-text", "four\n")
}

func TestFailedCallsAndThoseBeforeAMidTurnMessageStay(t *testing.T) {
	a, _ := begin(t, nobody, numbered(3))
	a.edit(notes, "line 00", "kept")
	point := a.steer()
	a.edit(notes, "absent", "line 01")
	assert.Empty(t, a.plan(a.id, point).Files)
	a.insert(notes, 2, "line 01")
	a.expect(a.id, point, textOnly, "kept\nline 01\nline 02\n")
}

func TestAnEarlierRollbackIsNoConflictAndIsNotReversedTwice(t *testing.T) {
	for _, saver := range []string{nobody, forge, ourBridge} {
		t.Run(saver, func(t *testing.T) {
			want, already := ticked, "exact rollback-already"
			if saver == nobody {
				want, already = textOnly, "approximate rollback-seems-already"
			}
			a, first := begin(t, saver, "alpha beta\ngamma\n")
			a.edit(notes, "gamma", "delta")
			second := a.prompt()
			a.replace(notes, "alpha beta", "alpha")
			a.restore(a.expect(a.id, second, want, "alpha beta\ndelta\n"))
			a.expect(a.id, second, already, "alpha beta\ndelta\n")

			third := a.prompt()
			a.edit(notes, "delta", "epsilon")
			a.expect(a.id, third, want, "alpha beta\ndelta\n")
			a.restore(a.expect(a.id, first, want, "alpha beta\ngamma\n"))
			a.expect(a.id, second, want, "alpha beta\ndelta\n")
		})
	}
}

func TestTheBinVouchesForARollbackThatContentsDoNotProve(t *testing.T) {
	a, first := begin(t, nobody, numbered(30))
	a.skims = true
	a.edit(notes, "line 02", "second")
	second := a.steer()
	a.edit(notes, "line 25", "late")
	a.restore(a.only(a.id, second))
	a.expect(a.id, first, unsure, numbered(30))

	left := []bin.ProjectFile{{Path: a.path(notes), Left: sumOf(a.get(notes))}}
	a.bin = []*bin.Entry{{Manifest: bin.Manifest{Kind: bin.Rollback, ID: a.id, ProjectFiles: left}}}
	a.expect(a.id, first, textOnly, numbered(30))
}

func TestAFileThatTheUserDeletedIsNotBroughtBackUnasked(t *testing.T) {
	a, first := begin(t, ourBridge, gone)
	a.write(notes, "one\n")
	second := a.prompt()
	a.edit(notes, "one", "two")
	a.put(notes, gone)
	a.expect(a.id, second, "exact rollback-cannot-tell", "one\n")
	a.expect(a.id, first, "exact rollback-already", gone)
}

func TestPatchesAreReversed(t *testing.T) {
	for saver, want := range map[string]map[string]string{
		ourBridge: {notes: ticked, "added.txt": ticked, "deleted.txt": ticked, "from.txt": ticked, "to.txt": ticked},
		nobody: {
			notes: textOnly, "added.txt": ticked, "deleted.txt": "approximate rollback-spelling",
			"from.txt": "approximate rollback-moved", "to.txt": "approximate rollback-moved",
		},
	} {
		t.Run(saver, func(t *testing.T) {
			a, point := begin(t, saver, numbered(12))
			a.put("deleted.txt", "old\n")
			a.put("from.txt", "one\ntwo\n")
			before := a.checksums()
			a.patch("*** Update File: notes.txt\n@@\n-line  05\n+five\n*** Add File: added.txt\n+new\n*** Delete File: deleted.txt\n",
				notes, strings.Replace(numbered(12), "line 05", "five", 1), "added.txt", "new\n", "deleted.txt", gone)
			a.patch("*** Update File: from.txt\n*** Move to: to.txt\n@@\n one\n-two\n+2\n", "from.txt", gone, "to.txt", "one\n2\n")

			rollback := a.plan(a.id, point)
			assert.Equal(t, want, summaries(rollback))
			for _, file := range rollback.Files {
				a.restore(file)
			}
			assert.Equal(t, before, a.checksums())
		})
	}
}

func TestAForgeSnapshotCountsAfterAMigrationAndNotIfItCameTooLate(t *testing.T) {
	original := byteOrderMark + withCRLF(numbered(12))
	t.Run("renumbered", func(t *testing.T) {
		a, point := begin(t, forge, original)
		a.skims = true
		a.edit(notes, "line 02", "second")
		manifest := a.dir + "/history-file/manifest.jsonl"
		a.put(manifest, strings.Replace(a.get(manifest), `"seq":`, `"seq":70`, 1))
		require.NoError(t, os.Chtimes(a.path(notes), time.Now(), time.Now()))
		a.expect(a.id, point, ticked, original)
		a.put(notes, strings.Replace(a.get(notes), "second", "mine", 1))
		a.expect(a.id, point, "exact rollback-changed", original)
	})
	t.Run("too late", func(t *testing.T) {
		a, point := begin(t, lateForge, numbered(12))
		a.skims = true
		a.replace(notes, "line 02", "line 02 and more")
		a.put(notes, a.get(notes))
		a.expect(a.id, point, unsure, numbered(12))
	})
}

func TestADamagedSnapshotIsNeverWrittenAndItsChecksumStillProvesTheLog(t *testing.T) {
	original := byteOrderMark + "one\r\ntwo"
	a, first := begin(t, ourBridge, original)
	a.write(notes, "three\n")
	a.put(a.dir+"/history-file/blobs/"+sumOf(original), "damaged")
	a.expect(a.id, first, ticked, original)

	a.put(notes, numbered(3))
	second := a.prompt()
	a.skims, a.nested = true, true
	a.write(notes, "four\n")
	a.put(a.dir+"/history-file/blobs/"+sumOf(numbered(3)), gone)
	a.expect(a.id, second, "impossible rollback-snapshot-gone", "four\n")
}

func TestAnEditThatTheUserRewordedIsNotTakenForUndone(t *testing.T) {
	a, point := begin(t, nobody, numbered(9))
	a.skims = true
	a.edit(notes, "line 00", "first")
	a.insert(notes, 9, "added")
	a.put(notes, strings.Replace(a.get(notes), "added", "reworded", 1))
	a.expect(a.id, point, "approximate rollback-cannot-tell rollback-seems-undone", numbered(9)+"reworded\n")
}
