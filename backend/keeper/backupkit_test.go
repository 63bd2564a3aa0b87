package keeper_test

import (
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/stretchr/testify/require"

	"dsh-keeper/backend/internal/capability/backups"
	"dsh-keeper/backend/internal/dsh/event"
	"dsh-keeper/backend/internal/jsonx"
	"dsh-keeper/backend/internal/store/backup"
	"dsh-keeper/backend/internal/testkit/dshtest"
	"dsh-keeper/backend/internal/wording"
)

// drive is the folder for a fixture's backups.
func (f *fixture) drive() string { return filepath.Join(f.user, "drive") }

func (f *fixture) backUp() backups.Created {
	f.t.Helper()
	created, err := f.Backups.Create(f.t.Context(), f.drive(), nil)
	require.NoError(f.t, err)
	require.Empty(f.t, created.Problems)
	return created
}

// backUpAt has the schedule take one, at a time to come.
func (f *fixture) backUpAt(now time.Time) (notes []string) {
	f.t.Helper()
	f.set("backupFolder", f.drive())
	f.set("backupSchedule", "hourly")
	status, told := f.Backups.RunIfDue(f.t.Context(), now)
	require.Nil(f.t, status.Problem)
	require.Equal(f.t, now.UnixMilli(), *status.LastAt)
	return reasonCodes(told)
}

func reasonCodes(reasons []*wording.Reason) []string {
	return jsonx.List(reasons, func(why *wording.Reason) string { return why.Code })
}

func (f *fixture) backups() []backups.Summary {
	f.t.Helper()
	all, err := f.Backups.List(f.drive())
	require.NoError(f.t, err)
	return all
}

func (f *fixture) backupProblems() []backups.Problem {
	f.t.Helper()
	verified, err := f.Backups.Verify(f.t.Context(), f.drive(), nil)
	require.NoError(f.t, err)
	return verified.Problems
}

// backedUp reads all of a backup, by path.
func (f *fixture) backedUp(id string) map[string]string {
	f.t.Helper()
	b, err := backup.Open(f.drive(), id)
	require.NoError(f.t, err)
	files := map[string]string{}
	for name, file := range b.File {
		var text strings.Builder
		require.NoError(f.t, b.Copy(f.t.Context(), &text, file))
		files[name] = text.String()
	}
	return files
}

func (f *fixture) filesIn(dir string) map[string]string {
	files := dshtest.Checksums(f.t, dir)
	for name := range files {
		files[name] = f.read(filepath.Join(dir, name))
	}
	return files
}

func (f *fixture) fromBackup(id string, ids ...string) asked {
	return asked{Action: "restore-backup", Source: f.drive(), Backup: id, IDs: ids, All: ids == nil}
}

func (f *fixture) configFrom(id string) asked {
	return asked{Action: "restore-backup", Source: f.drive(), Backup: id, Config: true}
}

// growing is a log that has only its first turn until more is called.
type growing struct {
	*fixture
	log, name string
	turns     []string
}

func (f *fixture) firstTurnOf(id string) *growing {
	g := &growing{fixture: f, log: f.row(id).Log, turns: []string{""}}
	name, _ := filepath.Rel(f.home.Dir, g.log)
	g.name = filepath.ToSlash(name)
	for _, line := range f.linesOf(g.log) {
		if g.turns[len(g.turns)-1] += framed([]string{line}); event.Type([]byte(line)) == "turn/end" {
			g.turns = append(g.turns, "")
		}
	}
	g.cutTo(1)
	return g
}

func (g *growing) upTo(turn int) string { return strings.Join(g.turns[:turn], "") }

// cutTo gives the log this many turns. It replaces the file, so that Keeper does not take it for a DSH at work.
func (g *growing) cutTo(turn int) { g.become(g.upTo(turn)) }

func (g *growing) become(text string) {
	g.write(g.log+".new", text)
	require.NoError(g.t, os.Rename(g.log+".new", g.log))
	g.AssumeDSH(false)
}
