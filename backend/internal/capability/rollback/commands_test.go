package rollback

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"dsh-keeper/backend/internal/change"
)

// run logs a command that gives the notes this content, if any.
func (a *agent) run(command string, content ...string) {
	a.call("bash", object{"command": command}, func(string) (string, []object) {
		for _, text := range content {
			a.put(notes, text)
		}
		return "done", nil
	})
}

func TestAFileThatACommandMayHaveTouchedStartsUntickedAndIsNeverExactWithoutProof(t *testing.T) {
	sed := func(a *agent) {
		a.run("sed -i s/15/xv/ "+notes, strings.Replace(a.get(notes), "15", "xv", 1))
	}
	const named, unproven = "approximate rollback-command", "approximate ticked rollback-after-command"
	for name, test := range map[string]struct {
		work                     func(*agent)
		withSnapshots, fromLog   string
		isOwn, startsWithoutFile bool
	}{
		"removed, then written": {
			work: func(a *agent) { a.run("rm "+notes, gone); a.write(notes, "new\n") }, withSnapshots: named, fromLog: named,
		},
		"changed, then edited": {
			work:          func(a *agent) { sed(a); a.edit(notes, "line 01", "one") },
			withSnapshots: named, fromLog: named + " rollback-text-only",
		},
		"changed between two edits": {
			work:          func(a *agent) { a.edit(notes, "line 01", "one"); sed(a); a.edit(notes, "line 05", "five") },
			withSnapshots: "exact rollback-changed rollback-command", fromLog: named + " rollback-text-only",
		},
		"written after another command": {
			work:          func(a *agent) { a.run("make"); a.write(notes, "new\n") },
			withSnapshots: unproven, fromLog: unproven, isOwn: true, startsWithoutFile: true,
		},
		"written, then run, and still as written": {
			work:          func(a *agent) { a.write(notes, "new\n"); a.run("python " + notes) },
			withSnapshots: ticked, fromLog: ticked, isOwn: true, startsWithoutFile: true,
		},
	} {
		for saver, want := range map[string]string{ourBridge: test.withSnapshots, nobody: test.fromLog} {
			t.Run(name+", "+saver, func(t *testing.T) {
				a, point := begin(t, saver, map[bool]string{false: numbered(20), true: gone}[test.startsWithoutFile])
				a.skims = true
				test.work(a)
				assert.Equal(t, want, summary(a.only(a.id, point)))
				current, c := a.find(a.id)
				written, err := Written(t.Context(), current, c)
				require.NoError(t, err)
				assert.Equal(t, test.isOwn, written[0].Created && written[0].Untouched, "whether a delete or move takes it unasked")
				if test.isOwn {
					line := written[0].Offer(change.Ticks{WithFiles: true})
					assert.Equal(t, []any{change.Planned, want == unproven}, []any{line.Status, line.Why != nil}, "whether it says its doubt")
				}
			})
		}
	}
}

func TestACommandBeforeThePointDoesNotCount(t *testing.T) {
	a, _ := begin(t, nobody, "the user's\n")
	a.run("rm "+notes, gone)
	point := a.prompt()
	a.write(notes, "new\n")
	a.expect(a.id, point, ticked, gone)
}

func TestAJobThatStillRunsAtThePointCounts(t *testing.T) {
	a, _ := begin(t, nobody, gone)
	a.call("bash", object{"command": "npm run watch", "run_in_background": true}, func(string) (string, []object) { return "started", nil })
	point := a.prompt()
	a.write(notes, "new\n")
	assert.Equal(t, "approximate ticked rollback-after-command", summary(a.only(a.id, point)))
}
