package keeper_test

import (
	"crypto/sha256"
	"encoding/csv"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"dsh-keeper/backend/internal/capability/conversations"
	"dsh-keeper/backend/internal/capability/search"
	"dsh-keeper/backend/internal/capability/transfer"
	"dsh-keeper/backend/internal/capability/viewer"
	"dsh-keeper/backend/internal/fsx"
	"dsh-keeper/backend/internal/jsonx"
	"dsh-keeper/backend/internal/store/label"
	"dsh-keeper/backend/internal/store/state"
	"dsh-keeper/backend/internal/testkit/dshtest"
	"dsh-keeper/backend/internal/wording"
)

var (
	someLabels = label.Labels{Tags: []string{"Bug", "待办"}, Note: "Ask the zebra.\n第二行"}
	subLabels  = label.Labels{Tags: []string{"helper"}}
	labelled   = []talk{{ID: "a", Labels: someLabels}, {ID: "sub", Owner: "a", Labels: subLabels}}
)

func (f *fixture) label(edit label.Edit, ids ...string) {
	f.t.Helper()
	require.NoError(f.t, failureAmong(f.Marks.Label(f.t.Context(), "tag", ids, edit)))
}

func (f *fixture) labelsOf(id string) label.Labels {
	row := f.row(id)
	return label.Labels{Tags: row.Tags, Note: jsonx.OrZero(row.Note)}
}

func (f *fixture) hasItsLabels(after string) {
	f.t.Helper()
	assert.Equal(f.t, []label.Labels{someLabels, subLabels}, []label.Labels{f.labelsOf("a"), f.labelsOf("sub")}, after)
}

// keepsNoLabels looks at all of Keeper's files.
func (f *fixture) keepsNoLabels(after string) {
	f.t.Helper()
	for name := range dshtest.Checksums(f.t, f.home.Keeper()) {
		assert.NotRegexp(f.t, "zebra|helper", f.read(f.home.Keeper(name)), "%s: %s", after, name)
	}
}

func TestLabelsTakeEffectAtOnceAndLeaveDSHAlone(t *testing.T) {
	t.Parallel()
	f := open(t, talk{ID: "a", Favorite: true}, talk{ID: "b"}, talk{ID: "c"})
	f.AssumeDSH(true)
	files := f.dshFiles()
	f.label(label.Edit{Add: []string{"Bug"}}, "a", "b")
	f.label(label.Edit{Add: []string{"ui"}, Note: new("Why")}, "b")
	assert.Equal(t, []string{"a", "b"}, f.ids(conversations.Filter{Tags: []string{" ｂｕｇ"}}))
	assert.Equal(t, []string{"b"}, f.ids(conversations.Filter{Tags: []string{"bug", "UI"}}))
	assert.Empty(t, f.ids(conversations.Filter{Tags: []string{"bu"}}))
	assert.True(t, f.row("a").Favorite)

	_, err := f.Marks.Label(t.Context(), "tag", []string{"a", "c"}, label.Edit{Add: []string{"fine", " "}})
	require.Error(t, err)
	assert.Empty(t, f.row("c").Tags)
	items, err := f.Marks.Label(t.Context(), "tag", []string{"absent"}, label.Edit{Add: []string{"bug"}})
	require.NoError(t, err)
	assert.Equal(t, outcomes{"absent": "skipped: not-found"}, outcomesOf(items))

	f.label(label.Edit{Remove: []string{"BUG", "ui"}, Note: new("")}, "a", "b")
	assert.Contains(t, f.read(state.MarksPath(f.home)), `"labels": {}`)
	assert.Equal(t, files, f.dshFiles())
}

func TestLabelsGoWhereverTheirConversationGoes(t *testing.T) {
	t.Parallel()
	f := twoWorkspaces(t, labelled...)
	f.do(moveTo(f.folder("other"), "a"))
	f.hasItsLabels("a move")
	zip, backup := f.export("a"), f.backUp().Backup

	f.do(remove("a"))
	assert.Equal(t, someLabels.Tags, f.entries()[0].Tags)
	assert.Equal(t, someLabels, f.Catalog.InBin(f.entries()[0].Entry).Labels)
	f.apply(clean())
	f.do(restore("a"))
	f.hasItsLabels("the bin")

	f.do(remove("a"))
	folder := f.carryOff(filepath.Join(f.user, "carried off"))
	f.keepsNoLabels("an entry that has left")
	f.do(restore(folder))
	f.hasItsLabels("a folder")

	f.do(forGood("a"))
	f.keepsNoLabels("a permanent delete")
	f.do(importOf(zip))
	f.hasItsLabels("an import")

	f.do(remove("a"))
	f.do(asked{Action: "purge", IDs: []string{"a"}})
	f.keepsNoLabels("a purge")
	f.do(f.fromBackup(backup, "a"))
	f.hasItsLabels("a backup")
}

func TestANoteIsNotSavedOverOneThatItsWriterHasNotSeen(t *testing.T) {
	t.Parallel()
	f := open(t, labelled[0])
	f.another().label(label.Edit{Note: new("From a command")}, "a")
	typed := func(text, was string) label.Edit {
		return recode[label.Edit](map[string]string{"note": text, "was": was})
	}
	_, err := f.Marks.Label(t.Context(), "note", []string{"a"}, typed("From the window", someLabels.Note))
	require.ErrorIs(t, err, wording.Kind("note-changed"))
	assert.Equal(t, []string{"From a command", "From a command"}, []string{wording.Of(err).Values["note"], f.labelsOf("a").Note})

	f.label(typed("From the window", "From a command"), "a")
	f.label(typed("From the window", "Saved twice"), "a")
	f.label(label.Edit{Note: new("")}, "a")
	f.label(typed("Nothing to lose", "From the window"), "a")
	assert.Equal(t, "Nothing to lose", f.labelsOf("a").Note)
}

func TestADeleteTakesNoNoteThatWasWrittenSinceItWasAskedFor(t *testing.T) {
	t.Parallel()
	f := open(t, labelled[0], labelled[1], talk{ID: "b"}, talk{ID: "same", Labels: someLabels}, talk{ID: "cleared", Labels: someLabels})
	f.AssumeDSH(true)
	f.apply(forGood("a", "b", "same", "cleared"))
	f.label(label.Edit{Note: new("Keep this")}, "sub", "b")
	f.label(label.Edit{Note: new("")}, "cleared")
	f.AssumeDSH(false)
	assert.Equal(t, outcomes{"a": "skipped: lapsed-note", "b": "skipped: lapsed-note", "same": "done", "cleared": "done"}, f.runQueue())
}

func TestACleanupDoesNotTakeAConversationWithANoteForEmpty(t *testing.T) {
	t.Parallel()
	f := open(t, talk{ID: "a", Ungrouped: true, Blank: true, Uncached: true, Labels: someLabels}, talk{ID: "grouped"})
	f.apply(to("permanent", clean()))
	assert.Equal(t, []string{"a"}, f.ids(conversations.Filter{All: true, Tags: someLabels.Tags}))
}

func TestARestoreFromTheBinLosesNoWordOfEitherNote(t *testing.T) {
	t.Parallel()
	long := strings.Repeat("字", label.MaxNoteLength+1)
	f := open(t, labelled[0], talk{ID: "edited by hand", Labels: label.Labels{Note: long}})
	zip := f.export("a")
	f.label(label.Edit{Note: new("Only in the bin")}, "a")
	f.do(remove("a", "edited by hand"))
	f.do(importOf(zip))
	require.NoError(t, os.RemoveAll(f.dir("a")))
	f.do(restore("a", "edited by hand"))
	assert.Equal(t, label.Labels{Tags: someLabels.Tags, Note: someLabels.Note + "\n\nOnly in the bin"}, f.labelsOf("a"))
	assert.Len(t, f.labelsOf("edited by hand").Note, len(long))
}

func TestLabelsOutlastAnAbsenceButNotThePurgeOfTheLastCopy(t *testing.T) {
	t.Parallel()
	f := open(t, labelled[0], talk{ID: "other"})
	dir, away := f.dir("a"), filepath.Join(f.user, "away")
	require.NoError(t, os.Rename(dir, away))
	f.do(to("permanent", clean()))
	f.do(forGood("other"))
	require.NoError(t, fsx.Direct.Move(away, dir))
	assert.Equal(t, someLabels, f.labelsOf("a"))

	f.write(f.row("a").Log, "\x00no log")
	f.do(repair("a"))
	assert.Contains(t, f.read(state.MarksPath(f.home)), "zebra")
	f.do(asked{Action: "purge", IDs: []string{"a"}})
	assert.NotContains(t, f.read(state.MarksPath(f.home)), "zebra")
}

func TestABackupHasAChangeOfLabelsAloneAndGivesBackWhatIsMissing(t *testing.T) {
	t.Parallel()
	f := open(t, talk{ID: "a"})
	before := f.backUp().Backup
	f.label(label.Edit{Add: someLabels.Tags, Note: &someLabels.Note}, "a")
	after := f.backUp().Backup
	f.expect(f.fromBackup(before, "a"), outcomes{"a": "skipped: backup-has-all"})

	marks := f.read(state.MarksPath(f.home))
	f.write(state.MarksPath(f.home), "{")
	contents, err := f.Backups.Browse(t.Context(), f.drive(), f.backUp().Backup)
	require.NoError(t, err)
	assert.Equal(t, someLabels.Tags, contents.Conversations[0].Tags, "unreadable marks are not taken for none")
	f.expect(f.fromBackup(after, "a"), outcomes{"a": "skipped: json-broken"})
	f.write(state.MarksPath(f.home), marks)

	f.label(label.Edit{Add: []string{"new"}, Remove: []string{"bug"}, Note: new("Newer")}, "a")
	f.AssumeDSH(true)
	f.expect(f.fromBackup(after, "a"), outcomes{"a": "done: backup-only-labels"})
	assert.Equal(t, label.Labels{Tags: []string{"待办", "new", "Bug"}, Note: "Newer"}, f.labelsOf("a"))
}

func TestSearchFindsTagsAndNotesAfterTitlesAndBeforeMessages(t *testing.T) {
	t.Parallel()
	f := open(t, talk{ID: "titled", Title: "Carry the zebra", Idle: 9 * day}, talk{ID: "said", Idle: day, Turns: 2},
		talk{ID: "tagged", Idle: 3 * day, Labels: label.Labels{Tags: []string{"x", "Carry"}}},
		talk{ID: "noted", Idle: 2 * day, Turns: 2, Labels: label.Labels{Note: "Must CARRY\nthe 待办 over"}})
	find := func(text string) []string {
		found, err := f.Search.Find(t.Context(), search.Request{Text: text})
		require.NoError(t, err)
		return jsonx.List(found.Hits, func(hit search.Hit) string { return hit.ID + " " + hit.Kind })
	}
	assert.Equal(t, []string{"noted note", "tagged tag", "said prompt"}, find("carry")[1:])
	assert.Equal(t, []string{"noted note"}, find("待办 thanks"))
	f.label(label.Edit{Note: new("")}, "noted")
	assert.Empty(t, find("待办"))
}

func TestLabelsStayTextInTheExportedListAndInMarkdown(t *testing.T) {
	t.Parallel()
	f := open(t, talk{ID: "a"})
	f.label(label.Edit{Add: []string{"=SUM(1,2)", "<img src=x>"}, Note: new("@cmd\t![x](http://example.invalid/x.png)\n# Big \x1b[31m")}, "a")
	path, err := f.Conversations.ExportList(t.Context(), []string{"a"}, "en")
	require.NoError(t, err)
	reader := csv.NewReader(strings.NewReader(f.read(path)))
	reader.Comma = '\t'
	rows, err := reader.ReadAll()
	require.NoError(t, err)
	assert.Equal(t, []string{"Tags", "Note"}, rows[0][5:])
	assert.Equal(t, []string{"'=SUM(1,2), <img src=x>", "'@cmd ![x](http://example.invalid/x.png) # Big  [31m"}, rows[1][5:])

	var page strings.Builder
	reading, err := f.Viewer.Read(t.Context(), "a", nil)
	require.NoError(t, err)
	_, err = reading.WriteMarkdown(t.Context(), &page, viewer.Style{Language: "en"})
	require.NoError(t, err)
	head, _, _ := strings.Cut(page.String(), "## Turn")
	assert.Equal(t, "# About a\n\nTags: =SUM(1,2), &lt;img src=x>\n\nNote:\n\n> ```\n> @cmd\t![x](http://example.invalid/x.png)\n> # Big [31m\n> ```\n\n", head)

	f.label(label.Edit{Add: []string{"ftp://me:Zebra-4711@host"}, Note: new("DB_PASSWORD=Okapi-0815")}, "a")
	page.Reset()
	reading, err = f.Viewer.Read(t.Context(), "a", nil)
	require.NoError(t, err)
	masked, err := reading.WriteMarkdown(t.Context(), &page, viewer.Style{Language: "en"})
	require.NoError(t, err)
	assert.Equal(t, 2, masked)
	assert.NotRegexp(t, "Zebra|Okapi", page.String())

	exported, err := f.Transfer.Export(t.Context(), transfer.ExportRequest{IDs: []string{"a"}, Out: filepath.Join(f.user, "a.zip")}, nil)
	require.NoError(t, err)
	assert.Equal(t, wording.New("export-secrets", "count", "2"), exported.Items[0].Why)
}

const frozenLabels = "testdata/stored/labels-v1"

// TestFreezeLabels writes a home with labels in the marks and in the bin, and an interrupted rename.
func TestFreezeLabels(t *testing.T) {
	t.Parallel()
	out := os.Getenv("KEEPER_FREEZE")
	if out == "" {
		t.Skip("run by hand when a stored format changes")
	}
	require.NoDirExists(t, frozenRoot)
	f := openToFreeze(t, labelled[0], labelled[1], talk{ID: "b", Labels: someLabels})
	f.AssumeDSH(false)
	f.do(remove("a"))
	f.renameHalfWay("b", "新名字")
	f.freeze(out)
}

func TestFrozenLabelsOpenWholeAndTheirRenameIsFinished(t *testing.T) {
	t.Parallel()
	sum := sha256.Sum256(fmt.Append(nil, dshtest.Checksums(t, frozenLabels)))
	assert.Equal(t, "1c92964f05c32cde", fmt.Sprintf("%.8x", sum), "users have such files: add a new set, and leave these")
	f := thaw(t, filepath.Join("..", filepath.Base(frozenLabels)))
	assert.Equal(t, outcomes{"b": "done"}, f.runQueue())
	assert.Contains(t, f.read(f.home.CacheFile()), "新名字")
	assert.Equal(t, someLabels, f.labelsOf("b"))
	f.do(restore("a"))
	f.hasItsLabels("a frozen entry")
}
