package keeper_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"dsh-keeper/backend/internal/capability/sample"
	"dsh-keeper/backend/internal/fsx"
	"dsh-keeper/backend/internal/testkit/dshtest"
)

func TestADeleteTakesOnlyTheFilesThatItCreatedAndARestoreOverwritesNone(t *testing.T) {
	t.Parallel()
	f := open(t, talk{ID: "a", Creates: []string{"src/made.sh", "taken.txt", "touched.txt"}, Edits: []string{"mine.txt"}},
		talk{ID: "sub", Owner: "a", Creates: []string{"helped.txt"}})
	f.write(f.folder("project/touched.txt"), "the user's words")
	require.NoError(t, os.Chmod(f.folder("project/src/made.sh"), 0o755))
	mode := func() os.FileMode {
		info, err := os.Stat(f.folder("project/src/made.sh"))
		require.NoError(t, err)
		return info.Mode()
	}
	before, modeBefore := dshtest.Checksums(t, f.folder("")), mode()

	assert.Empty(t, f.preview(remove("a")).Items[0].Files)
	assert.Equal(t, outcomes{
		"made.sh": "done", "taken.txt": "done", "helped.txt": "done", "touched.txt": "skipped: written-changed", "mine.txt": "skipped: written-edited",
	}, fileOutcomes(f.do(withFiles(remove("a"))).Items[0]))
	assert.Len(t, dshtest.Checksums(t, f.folder("")), 2)
	assert.Len(t, f.entries()[0].Files, 3)

	f.write(f.folder("project/taken.txt"), "something new")
	restored := f.expect(restore("a"), outcomes{"a": "done: restore-files-kept"}).Items[0]
	assert.Equal(t, outcomes{"made.sh": "done", "helped.txt": "done", "taken.txt": "skipped: restore-file-taken"}, fileOutcomes(restored))
	assert.Equal(t, "something new", f.read(f.folder("project/taken.txt")))
	assert.Equal(t, modeBefore, mode())
	require.Len(t, f.entries(), 1)
	kept := f.entries()[0]
	assert.Equal(t, []any{"files", []string{f.folder("project/taken.txt")}}, []any{kept.Kind, kept.Files})
	f.expect(restore(kept.Entry), outcomes{kept.Entry: "skipped: restore-files-kept"})

	require.NoError(t, os.Remove(f.folder("project/taken.txt")))
	f.do(restore(kept.Entry))
	assert.Equal(t, before, dshtest.Checksums(t, f.folder("")))
	assert.True(t, fsx.IsEmpty(f.home.Keeper("bin")))
}

func TestAFileThatChangesAfterThePreviewIsNotDeleted(t *testing.T) {
	t.Parallel()
	f := open(t, talk{ID: "a", Creates: []string{"made.txt"}})
	key := f.preview(withFiles(remove("a"))).Items[0].Key
	f.write(f.folder("project/made.txt"), "the user's words")
	plan, err := f.Confirm(t.Context(), withFiles(remove("a")), []string{key}, nil)
	require.NoError(t, err)
	assert.Equal(t, outcomes{"a": "skipped: changed-since-preview"}, outcomesOf(plan.Items))
	assert.Equal(t, "the user's words", f.read(f.folder("project/made.txt")))
}

func TestAFailedMoveToTheBinChangesNothing(t *testing.T) {
	t.Parallel()
	f := open(t, talk{ID: "a", Creates: []string{"one.txt", "two.txt"}}, talk{ID: "sub", Owner: "a"})
	before := f.dshFiles()
	defer f.faults.Intercept(func(_, path string) error {
		if filepath.Base(path) == "two.txt" {
			return os.ErrPermission
		}
		return nil
	})()
	f.expect(withFiles(remove("a")), outcomes{"a": "failed: no-permission"})
	assert.Equal(t, before, f.dshFiles())
	assert.Equal(t, sample.FileText("one.txt"), f.read(f.folder("project/one.txt")))
	assert.True(t, fsx.IsEmpty(f.home.Keeper("bin")))
}
