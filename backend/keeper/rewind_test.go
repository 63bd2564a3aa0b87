package keeper_test

import (
	"errors"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"dsh-keeper/backend/internal/capability/rewind"
	"dsh-keeper/backend/internal/change"
	"dsh-keeper/backend/internal/dsh/lease"
	"dsh-keeper/backend/internal/dsh/rules"
	"dsh-keeper/backend/internal/dsh/sessionlog"
	"dsh-keeper/backend/internal/dsh/surface"
	"dsh-keeper/backend/internal/fsx"
)

func rewindTo(id string, turn int) asked {
	return asked{Action: "rewind", IDs: []string{id}, WithFiles: true, Rewind: &rewind.Options{Turn: turn}}
}

// lines gives a conversation's log as text.
func (f *fixture) lines(id string) string {
	f.t.Helper()
	require.NoError(f.t, f.Refresh(f.t.Context()))
	var text strings.Builder
	_, err := sessionlog.Scan(f.t.Context(), f.row(id).Log, sessionlog.Cursor{}, func(line []byte) error {
		text.WriteString(string(line) + "\n")
		return nil
	})
	require.NoError(f.t, err)
	return text.String()
}

func TestARewindOnlyAddsToTheLog(t *testing.T) {
	t.Parallel()
	for _, c := range []talk{{ID: "a", Turns: 3}, {ID: "a", Turns: 3, Format: 4, Archived: true}, {ID: "a", Turns: 3, Plain: true}} {
		f := open(t, c)
		log, untouched := f.row("a").Log, f.dshFiles()
		before := f.read(log)
		preview := f.preview(rewindTo("a", 2))
		require.Equal(t, untouched, f.dshFiles())
		plan, err := f.Confirm(t.Context(), rewindTo("a", 2), []string{preview.Items[0].Key}, nil)
		require.NoError(t, err)
		require.Equal(t, outcomes{"a": "done"}, outcomesOf(plan.Items))
		assert.Nil(t, plan.Undo)
		assert.Empty(t, f.entries())

		after := f.read(log)
		assert.True(t, strings.HasPrefix(after, before))
		fold, end, err := surface.Read(t.Context(), log)
		require.NoError(t, errors.Join(err, fold.Flaw))
		assert.False(t, end.Torn)
		assert.Equal(t, []surface.Visibility{surface.Seen, surface.Rewound}, []surface.Visibility{fold.TurnVisibility(1), fold.TurnVisibility(2)})
		f.expect(rewindTo("a", 2), outcomes{"a": "skipped: rewind-already"})
		assert.Equal(t, after, f.read(log))
		assert.Equal(t, "stopped", f.overview().Host.State, "Keeper's own marker is no sign of a DSH")
	}
}

func TestARefusedRewindChangesNothingAndIsNeverQueued(t *testing.T) {
	t.Parallel()
	f := open(t, talk{ID: "a", Turns: 2}, talk{ID: "torn"}, talk{ID: "leased", Format: 4}, talk{ID: "newer", Format: 5})
	f.tear("torn")
	f.reopen()
	resend := rewindTo("a", 1)
	resend.Rewind.Resend = &rewind.Resend{Text: "Again"}
	before := f.dshFiles()
	f.expect(rewindTo("a", 3), outcomes{"a": "skipped: rewind-no-turn"})
	f.expect(rewindTo("torn", 1), outcomes{"torn": "skipped: rewind-torn"})
	f.expect(rewindTo("newer", 1), outcomes{"newer": "skipped: log-too-new"})
	f.expect(resend, outcomes{"a": "skipped: rewind-not-connected"})
	stop := f.fakeHost()
	f.expect(rewindTo("a", 1), outcomes{"a": "skipped: never-queued"})
	stop()
	assert.Equal(t, before, f.dshFiles())

	release, err := lease.Take(f.dir("leased"))
	require.NoError(t, err)
	defer release()
	f.expect(rewindTo("leased", 1), outcomes{"leased": "skipped: never-queued"})
	assert.NotContains(t, f.lines("leased"), rules.MarkerText)
	assert.Empty(t, f.queue().Items)
}

// wrecked has a conversation whose second turn ran a command and created three files. The user has changed one of
// them since, and one lies outside the workspace.
func wrecked(t *testing.T) (f *fixture, clean, changed, outside string) {
	f = open(t, talk{ID: "a"})
	folder := *f.row("a").Cwd
	clean, changed, outside = filepath.Join(folder, "clean.txt"), filepath.Join(folder, "changed.txt"), filepath.Join(folder+"-not", "outside.txt")
	f.turn("a", 2, func(turn *liveTurn) {
		for _, path := range []string{clean, changed, outside} {
			turn.create(path)
		}
		turn.run("make", func() {})
	})
	f.write(changed, "made\nand mine\n")
	f.reopen()
	return f, clean, changed, outside
}

func TestTheConversationAndTheFilesGoBackEachAlone(t *testing.T) {
	t.Parallel()
	f, clean, changed, outside := wrecked(t)
	filesOnly := rewindTo("a", 2)
	filesOnly.Rewind.FilesOnly = true
	plan := f.expect(filesOnly, outcomes{"a": "done: rewind-shell"})
	assert.Equal(t, outcomes{
		"clean.txt": "done", "changed.txt": "skipped: rollback-changed", "outside.txt": "skipped: rollback-outside",
	}, fileOutcomes(plan.Items[0]))
	assert.NoFileExists(t, clean)
	assert.NotContains(t, f.lines("a"), rules.MarkerText)
	f.expect(filesOnly, outcomes{"a": "skipped: rewind-no-files"})
	f.do(undoing(plan.Undo))

	noFiles := rewindTo("a", 2)
	noFiles.WithFiles = false
	f.expect(noFiles, outcomes{"a": "done"})
	assert.Equal(t, "made\n", f.read(clean))

	forced := rewindTo("a", 2)
	forced.Rewind.Force = true
	plan = f.expect(forced, outcomes{"a": "done: rewind-files-left"})
	assert.False(t, fsx.Exists(clean) || fsx.Exists(changed) || fsx.Exists(outside))
	assert.Equal(t, 1, strings.Count(f.lines("a"), rules.MarkerText))
	f.do(undoing(plan.Undo))
	assert.Equal(t, "made\nand mine\n", f.read(changed))
}

func TestAConfirmedRewindTakesTheTicksAndOnlyWhatWasShown(t *testing.T) {
	t.Parallel()
	f, clean, changed, _ := wrecked(t)
	request := rewindTo("a", 2)
	confirm := func(preview rewind.Preview) change.Plan {
		plan, err := f.Confirm(t.Context(), request, []string{preview.Key}, nil)
		require.NoError(t, err)
		return plan
	}
	stale, err := f.PreviewRewind(t.Context(), request)
	require.NoError(t, err)
	f.write(changed, "made\nand more\n")
	preview, err := f.PreviewRewind(t.Context(), request)
	require.NoError(t, err)
	assert.Contains(t, preview.Files[slices.IndexFunc(preview.Files, func(file rewind.File) bool { return file.Path == changed })].Diff, "-and more")

	request.Tick, request.Untick = []string{changed}, []string{clean}
	assert.Equal(t, outcomes{"a": "skipped: changed-since-preview"}, outcomesOf(confirm(stale).Items))
	assert.FileExists(t, changed)
	assert.Equal(t, "skipped: rewind-unticked", fileOutcomes(confirm(preview).Items[0])["clean.txt"])
	assert.FileExists(t, clean)
	assert.NoFileExists(t, changed)
}
