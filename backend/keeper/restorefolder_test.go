package keeper_test

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"dsh-keeper/backend/internal/change"
	"dsh-keeper/backend/internal/fsx"
	"dsh-keeper/backend/internal/store/bin"
	"dsh-keeper/backend/internal/testkit/dshtest"
)

// carryOff moves the latest entry out of Keeper's bin.
func (f *fixture) carryOff(to string) string {
	require.NoError(f.t, os.Rename(f.entries()[0].Path, to))
	return to
}

// fetchOnly leaves the folder's copy in the bin, as a restore does that is queued and then cancelled.
func fetchOnly(f *fixture, request asked) {
	f.AssumeDSH(true)
	id := f.apply(request).Items[0].ID
	require.NoError(f.t, failureAmong(f.CancelQueued(f.t.Context(), []string{id})))
	f.AssumeDSH(false)
}

func deletedElsewhere(t *testing.T) (f *fixture, folder, entry string) {
	f = open(t, family...)
	f.AssumeDSH(false)
	f.do(withFiles(remove("a")))
	entry = f.entries()[0].Entry
	return f, f.carryOff(filepath.Join(t.TempDir(), "$R1X2Y3Z")), entry
}

func TestAnEntryIsRestoredFromAnyFolderWhichIsOnlyRead(t *testing.T) {
	t.Parallel()
	f := open(t, family...)
	f.AssumeDSH(false)
	logs, order, made := f.logs(), f.registry().Workspaces[0].SessionIDs, f.read(f.folder("project/made.txt"))
	cache := f.read(f.home.CacheFile())
	f.do(withFiles(remove("a")))
	entry, folder := f.entries()[0].Entry, f.carryOff(filepath.Join(t.TempDir(), "改名 2"))
	f.write(filepath.Join(folder, ".DS_Store"), "finder")
	f.write(filepath.Join(folder, "my notes.txt"), "mine")
	require.NoError(t, os.Chmod(filepath.Join(folder, "1", "session.jsonl.zstd"), 0o400))
	defer f.faults.InterceptIn(filepath.Dir(folder), func(string, string) error { return fs.ErrPermission })()
	source, home := dshtest.Checksums(t, folder), dshtest.Checksums(t, f.home.Dir)

	request := restore(filepath.Join(folder, bin.ManifestFile), folder)
	plan := f.preview(request)
	require.Equal(t, outcomes{entry: "planned: restore-from-folder"}, outcomesOf(plan.Items))
	assert.Equal(t, home, dshtest.Checksums(t, f.home.Dir), "a preview writes nothing")
	require.NoError(t, failureAmong(itemsOf(f.Confirm(t.Context(), request, []string{plan.Items[0].Key}, nil))))

	assert.Equal(t, logs, f.logs())
	assert.Equal(t, order, f.registry().Workspaces[0].SessionIDs)
	assert.Equal(t, []string{"a"}, f.registry().Pinned)
	assert.Equal(t, made, f.read(f.folder("project/made.txt")))
	assert.JSONEq(t, cache, f.read(f.home.CacheFile()))
	assert.NoError(t, os.Truncate(f.row("a").Log, fsx.StampOf(f.row("a").Log).Size), "DSH can write to it")
	assert.Equal(t, source, dshtest.Checksums(t, folder))
	f.expect(restore(folder), outcomes{entry: "skipped: restore-present"})
	assert.Empty(t, f.entries())
}

func TestProjectFilesComeFromTheVerifiedCopyOfAFolder(t *testing.T) {
	t.Parallel()
	f := open(t, family...)
	f.AssumeDSH(false)
	made := f.read(f.folder("project/made.txt"))
	f.do(withFiles(remove("a")))
	folder := f.carryOff(filepath.Join(t.TempDir(), "carried"))
	entry := bin.Open(folder)
	defer f.faults.Intercept(func(op, path string) error {
		if op == "move" && path == bin.StagingFolder(f.home) {
			for _, file := range entry.ProjectFiles {
				f.write(entry.CopyOf(file), "changed after it was verified")
			}
		}
		return nil
	})()

	f.do(restore(folder))
	assert.Equal(t, "changed after it was verified", f.read(entry.CopyOf(entry.ProjectFiles[0])))
	assert.Equal(t, made, f.read(f.folder("project/made.txt")))
}

func itemsOf(plan change.Plan, err error) ([]change.Result, error) { return plan.Items, err }

func TestAQueuedRestoreOutlivesItsFolderAndIsCopiedOnce(t *testing.T) {
	t.Parallel()
	f, folder, entry := deletedElsewhere(t)
	fetchOnly(f, restore(folder))
	queued(restore(folder))(f)
	require.Len(t, f.entries(), 1)
	require.NoError(t, os.RemoveAll(folder))
	assert.Equal(t, outcomes{entry: "done"}, f.runQueue())
	assert.Contains(t, f.all(), "a")
	assert.Empty(t, f.entries())
}

func TestASoundFolderIsRestoredBesideItsDamagedOriginal(t *testing.T) {
	t.Parallel()
	f := open(t, talk{ID: "a"})
	f.do(remove("a"))
	original, folder := f.entries()[0], filepath.Join(t.TempDir(), "backup")
	require.NoError(t, fsx.Direct.CopyTree(original.Path, folder))
	f.write(filepath.Join(original.Path, "1", "session.jsonl.zstd"), "damaged")
	f.expect(restore(original.Path), outcomes{original.Entry: "skipped: entry-altered"})
	f.do(restore(folder))
	assert.Equal(t, []string{"a"}, f.all())
	assert.Len(t, f.entries(), 1)
}

func editEntry(t *testing.T, folder string, edit func(*bin.Entry)) {
	entry := bin.Open(folder)
	edit(entry)
	require.NoError(t, entry.Save(fsx.Direct))
}

func TestAFolderThatChangesAfterItsPreviewIsNotRestored(t *testing.T) {
	t.Parallel()
	f, folder, entry := deletedElsewhere(t)
	keys := []string{f.preview(restore(folder)).Items[0].Key}
	editEntry(t, folder, func(e *bin.Entry) { e.ProjectFiles[0].Path += ".other" })
	plan, err := f.Confirm(t.Context(), restore(folder), keys, nil)
	require.NoError(t, err)
	assert.Equal(t, outcomes{entry: "skipped: changed-since-preview"}, outcomesOf(plan.Items))
	assert.Empty(t, f.entries())
}

func TestADamagedOrHostileFolderIsRefusedAndChangesNothing(t *testing.T) {
	t.Parallel()
	f, sound, _ := deletedElsewhere(t)
	log := filepath.Join("1", "session.jsonl.zstd")
	manifest := func(edit func(*bin.Entry)) func(string) { return func(folder string) { editEntry(t, folder, edit) } }
	file := func(name, text string) func(string) {
		return func(folder string) { f.write(filepath.Join(folder, name), text) }
	}
	without := func(name string) func(string) {
		return func(folder string) { require.NoError(t, os.RemoveAll(filepath.Join(folder, name))) }
	}
	cases := map[string][]func(folder string){
		"file-missing":         {without(".")},
		"entry-none-here":      {without(bin.ManifestFile)},
		"json-broken":          {file(bin.ManifestFile, "{")},
		"entry-foreign":        {file(bin.ManifestFile, `{"name":"an app"}`), manifest(func(e *bin.Entry) { e.Kind = "other" })},
		"entry-unsealed":       {manifest(func(e *bin.Entry) { e.Files = nil })},
		"entry-altered":        {file(log, "short"), file(log, "x"+f.read(filepath.Join(sound, log))[1:])},
		"entry-extra":          {file("1/session.v4.jsonl.zstd", "planted")},
		"entry-incomplete":     {without(log), without("2"), manifest(func(e *bin.Entry) { e.Files["../secret"] = bin.Checksum{} })},
		"path-outside":         {manifest(func(e *bin.Entry) { e.Parts[0].Origin = "../../a" })},
		"restore-stops-dsh":    {manifest(func(e *bin.Entry) { e.Parts[0].Origin = "sessions/--other--/a" })},
		"entry-repair-outside": {manifest(func(e *bin.Entry) { e.Kind = bin.Repair })},
		"entry-unsound": {
			manifest(func(e *bin.Entry) { e.Parts[0].Name = "../1" }),
			manifest(func(e *bin.Entry) { e.Parts[1].Name = "1" }),
			manifest(func(e *bin.Entry) { e.ProjectFiles[0].Name = "../secret" }),
			manifest(func(e *bin.Entry) { e.Parts[0].ID = "last" }),
			manifest(func(e *bin.Entry) { e.Members[0].ID = "last" }),
			manifest(func(e *bin.Entry) { e.Kind, e.Parts[0].Origin = bin.Cleanup, "sessions/.segments" }),
			manifest(func(e *bin.Entry) { e.Kind, e.Parts[0].Origin = bin.Cleanup, "sessions/--p--/history-file" }),
		},
	}
	if runtime.GOOS != "windows" {
		cases["entry-not-plain"] = []func(string){func(folder string) {
			require.NoError(t, errors.Join(os.Remove(filepath.Join(folder, log)), os.Symlink(filepath.Join(sound, log), filepath.Join(folder, log))))
		}}
	}
	before := dshtest.Checksums(t, filepath.Dir(f.home.Dir))
	for code, spoilers := range cases {
		for i, spoil := range spoilers {
			folder := filepath.Join(t.TempDir(), "entry")
			require.NoError(t, os.CopyFS(folder, os.DirFS(sound)))
			spoil(folder)
			item := f.apply(restore(folder)).Items[0]
			assert.Equal(t, "skipped: "+code, outcomesOf([]change.Result{item})[item.ID], i)
		}
	}
	assert.Equal(t, before, dshtest.Checksums(t, filepath.Dir(f.home.Dir)))
}

func TestAFolderWritesProjectFilesOnlyInWorkspaces(t *testing.T) {
	t.Parallel()
	f, folder, _ := deletedElsewhere(t)
	elsewhere, project := t.TempDir(), f.folder("project")
	targets := [][2]string{
		{elsewhere, filepath.Join(elsewhere, "autostart")}, {project, filepath.Join(project, "..", "escaped")},
		{project, filepath.Join(project, ".git", "hooks", "pre-commit")}, {f.home.Dir, f.home.Join("cordis.patch.yml")},
	}
	editEntry(t, folder, func(e *bin.Entry) {
		for i, target := range targets {
			planted := bin.ProjectFile{Name: bin.CopyName(i+1, "planted"), Root: target[0], Path: target[1]}
			f.write(e.CopyOf(planted), "hostile")
			e.ProjectFiles = append(e.ProjectFiles, planted)
		}
		require.NoError(t, e.Seal())
	})
	files := f.do(restore(folder)).Items[0].Files
	assert.FileExists(t, f.folder("project/made.txt"))
	require.Len(t, files, 1+len(targets))
	for i, target := range targets {
		assert.NoFileExists(t, target[1])
		assert.Equal(t, "restore-file-outside", files[1+i].Why.Code)
	}
	assert.Empty(t, f.entries(), "nothing of them can be restored from the bin later")
}
