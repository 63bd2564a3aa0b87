//go:build unix

package keeper_test

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"dsh-keeper/backend/internal/store/bin"
	"dsh-keeper/backend/internal/store/checkpoint"
	"dsh-keeper/backend/internal/testkit/dshtest"
)

const frozenCheckpoints = "testdata/stored/checkpoints-v1"

// TestFreezeCheckpoints writes a home with checkpoints and a rollback from them into the folder that KEEPER_FREEZE names.
func TestFreezeCheckpoints(t *testing.T) {
	t.Parallel()
	out := os.Getenv("KEEPER_FREEZE")
	if out == "" {
		t.Skip("run by hand when a stored format changes")
	}
	require.NoDirExists(t, frozenRoot)
	f := openToFreeze(t, talk{ID: "a"})
	p := project{f, f.folder("project")}
	for _, name := range []string{"edited", "old/文件"} {
		p.put(name, "1 "+name)
	}
	p.commands("a", 2, func() {
		p.swap("edited", "1", "one")
		p.must(os.Chmod(p.at("edited"), 0o755))
		p.must(os.RemoveAll(p.at("old")))
		p.must(os.Symlink("edited", p.at("link")))
		p.must(os.Mkdir(p.at("empty"), 0o700))
		p.put("node_modules/x", "")
	})
	p.must(os.RemoveAll(p.at("node_modules")))
	p.do(rewindTo("a", 2))
	_, err := p.Checkpoints.Take(t.Context(), p.root)
	p.must(err)
	f.freeze(out)
}

func TestFrozenCheckpointsOpenWholeAndTheirRollbackIsUndone(t *testing.T) {
	t.Parallel()
	sum := sha256.Sum256(fmt.Append(nil, dshtest.Checksums(t, frozenCheckpoints)))
	assert.Equal(t, "68689b50f04272bf", fmt.Sprintf("%.8x", sum), "users have such files: add a new set, and leave these")
	f := thaw(t, filepath.Join("..", filepath.Base(frozenCheckpoints)))
	workspace := checkpoint.Workspaces(f.home)[0]
	f.readsWhole(filepath.Join(checkpoint.Dir(f.home), workspace.Store, "workspace.json"), workspace, workspace.Err)
	spans, err := checkpoint.Spans(f.home, 0, "a")
	require.Len(t, spans, 1)
	files, _ := filepath.Glob(filepath.Join(checkpoint.SpansDir(f.home), "a", "*"))
	f.readsWhole(files[0], spans[0], err)

	reader, err := checkpoint.OpenReader(f.home, spans[0].Store)
	require.NoError(t, err)
	changes, err := reader.Diff(spans[0].Before, spans[0].After)
	require.NoError(t, err)
	describe := func(entry checkpoint.Entry) string {
		var data []byte
		if entry.Kind == checkpoint.File || entry.Kind == checkpoint.Link {
			data, err = reader.Bytes(entry.Sum)
			require.NoError(t, err)
		}
		return fmt.Sprintf("%d %o %s", entry.Kind, entry.Mode, data)
	}
	told := map[string][2]string{}
	for _, change := range changes {
		told[change.Path] = [2]string{describe(change.Before), describe(change.After)}
	}
	const nothing = "0 0 "
	assert.Equal(t, map[string][2]string{
		"edited": {"1 644 1 edited", "1 755 one edited"}, "old": {"3 755 ", nothing}, "old/文件": {"1 644 1 old/文件", nothing},
		"link": {nothing, "2 0 edited"}, "empty": {nothing, "3 700 "}, "node_modules": {nothing, "6 755 "},
	}, told)

	entry := bin.Open(f.entries()[0].Path)
	f.readsWhole(filepath.Join(entry.Dir, bin.ManifestFile), entry.Manifest, entry.Err)
	assert.Equal(t, 2, entry.Version)
	f.do(restore(f.entries()[0].Entry))
	tree := project{f, f.folder("project")}.tree()
	assert.Regexp(t, "^L.* edited$", tree["link"])
	delete(tree, "link")
	assert.Equal(t, map[string]string{"edited": "-rwxr-xr-x one edited", "empty": "drwx------ "}, tree)
}
