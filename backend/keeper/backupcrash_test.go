package keeper_test

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"dsh-keeper/backend/internal/store/backup"
	"dsh-keeper/backend/internal/wording"
)

// A backup's names are random, so the usual sweep leaves its folder to this test. One backup adds, extends, replaces, moves
// and removes files, and its retention removes one backup and trims another.
func TestABackupThatStopsOrFailsAtAnyStepLeavesTheEarlierOnesWhole(t *testing.T) {
	t.Parallel()
	inMemory(t)
	f := twoWorkspaces(t, talk{ID: "grows", Turns: 2}, talk{ID: "moves"}, talk{ID: "goes"}, talk{ID: "breaks"})
	for _, period := range []string{"Daily", "Weekly", "Monthly"} {
		f.set("backupKeep"+period, "0")
	}
	grows, now := f.firstTurnOf("grows"), time.Now().Add(time.Hour)
	f.write(f.home.Join("settings.yaml"), "n: 1")
	f.backUpAt(now)
	f.write(f.home.Join("settings.yaml"), "n: 2")
	f.backUpAt(now.Add(time.Hour))
	earlier := map[string]map[string]string{}
	for _, one := range f.backups() {
		earlier[one.Backup] = f.backedUp(one.Backup)
	}
	set := f.backups()[0].Folder
	grows.cutTo(2)
	f.do(moveTo(f.folder("other"), "moves"))
	f.do(to("permanent", remove("goes")))
	f.write(f.row("breaks").Log, "no log")
	f.write(f.home.Join("settings.yaml"), "n: 3")
	f.write(f.home.Join("skills/a/SKILL.md"), "New")

	s := &sweep{fixture: f}
	s.start = f.readDisk()
	s.now = s.start
	run := func() *wording.Reason {
		status, _ := f.Backups.RunIfDue(t.Context(), now.Add(2*day))
		return status.Problem
	}
	steps := s.record(func() { require.Nil(t, run()) })
	require.Len(t, f.backups(), 2)

	judge := func(story string) {
		all := f.backups()
		require.NotEmpty(t, all, story)
		require.Empty(t, f.backupProblems(), story)
		for _, one := range all {
			if was, isEarlier := earlier[one.Backup]; isEarlier && !one.Partial {
				require.Equal(t, was, f.backedUp(one.Backup), story)
			}
		}
		plain := openHome(t, filepath.Join(set, "latest"))
		require.Subset(t, []string{"breaks"}, plain.startFaults(), story)
		require.Subset(t, plain.all(), []string{"grows", "breaks"}, story)

		// What the stopped one brought, and the home has lost since, must not stay.
		require.NoError(t, os.RemoveAll(f.home.Join("skills")))
		next := f.backUp()
		require.Equal(t, f.backedUp(next.Backup), f.filesIn(next.Latest), story)
		require.Empty(t, f.backupProblems(), story)
		require.False(t, slices.ContainsFunc(slices.Collect(maps.Keys(f.filesIn(set))), func(name string) bool {
			return temporary.MatchString(name) || strings.HasPrefix(name, "found/") || name == "unfinished.json"
		}), story)
		s.now = f.readDisk()
	}
	for first, at := range steps {
		left := maps.Clone(at.disk)
		if at.op == "extend" {
			left[at.path] = node{data: at.disk[at.path].data + grows.turns[1][:30], modified: now}
		}
		s.restart(left)
		judge("stopped before " + at.String())
		if !isBelow(set, at.path) {
			continue
		}
		for name, fail := range failures {
			if fail(at.op, true) == nil {
				continue
			}
			s.restart(s.start)
			taken := 0
			heal := f.faults.Intercept(func(op, path string) error {
				if taken++; taken <= first || !isBelow(set, path) {
					return nil
				}
				return fail(op, taken == first+1)
			})
			problem := run()
			heal()
			story := name + " at " + at.String()
			if _, isEarlier := earlier[f.backups()[0].Backup]; assert.Equal(t, isEarlier, problem != nil, story) && isEarlier {
				assert.Contains(t, []string{"backup-full", "no-permission"}, problem.Code, story)
			}
			judge(story)
		}
	}
}

func TestADriveThatGoesHalfWayGetsNoBackupOnTheDiskBeneathIt(t *testing.T) {
	t.Parallel()
	for step := 1; ; step++ {
		f := open(t, talk{ID: "a"})
		first, taken := f.backUp(), 0
		f.write(f.home.Join("AGENTS.md"), "New")
		stop := f.faults.InterceptIn(f.drive(), func(string, string) error {
			if taken++; taken == step {
				require.NoError(t, os.Rename(f.drive(), f.drive()+" away"))
				return os.Mkdir(f.drive(), 0o700)
			}
			return nil
		})
		_, err := f.Backups.Create(t.Context(), f.drive(), nil)
		stop()
		if taken < step {
			return
		}
		require.Empty(t, f.backups(), step)
		require.NoError(t, os.RemoveAll(f.drive()))
		require.NoError(t, os.Rename(f.drive()+" away", f.drive()))
		if f.backups()[0].Backup == first.Backup {
			require.ErrorIs(t, err, backup.ErrAway, step)
		}
		require.Empty(t, f.backupProblems(), step)
	}
}
