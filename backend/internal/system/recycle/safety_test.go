package recycle

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"dsh-keeper/backend/internal/fsx"
	"dsh-keeper/backend/internal/wording"
)

var (
	entryContent = map[string]string{"manifest.json": "{}", "logs": "/", "logs/对话.jsonl": "hello", "empty": "/"}
	errRefused   = errors.New("refused")
)

func makeEntry(t *testing.T, dir, name string) string {
	path := filepath.Join(dir, name)
	for item, text := range entryContent {
		if text == "/" {
			require.NoError(t, fsx.Direct.MkdirAll(filepath.Join(path, item)))
		} else {
			require.NoError(t, fsx.Direct.WriteFile(filepath.Join(path, item), []byte(text)))
		}
	}
	return path
}

func assertWhole(t *testing.T, path string) {
	t.Helper()
	content := map[string]string{}
	require.NoError(t, fs.WalkDir(os.DirFS(path), ".", func(item string, entry fs.DirEntry, err error) error {
		if err != nil || item == "." {
			return err
		}
		text := []byte("/")
		if !entry.IsDir() {
			text, err = os.ReadFile(filepath.Join(path, item))
		}
		content[item] = string(text)
		return err
	}))
	assert.Equal(t, entryContent, content)
}

func namesIn(t *testing.T, dir string) (names []string) {
	entries, err := os.ReadDir(dir)
	require.NoError(t, err)
	for _, entry := range entries {
		names = append(names, entry.Name())
	}
	return names
}

func assertAloneAndWhole(t *testing.T, path string) {
	t.Helper()
	assertWhole(t, path)
	assert.Equal(t, []string{filepath.Base(path)}, namesIn(t, filepath.Dir(path)))
}

func assertCode(t *testing.T, code string, err error) {
	t.Helper()
	require.Error(t, err)
	reason := wording.Of(err)
	assert.Equal(t, code, reason.Code, reason.Error())
	assert.NotEqual(t, code, reason.In(wording.English))
	assert.NotEqual(t, code, reason.In(wording.Chinese))
}

var badRecyclers = map[string]func(path string) error{
	"refuses":               func(string) error { return errRefused },
	"only claims success":   func(string) error { return nil },
	"destroys everything":   func(path string) error { return errors.Join(errRefused, os.RemoveAll(path)) },
	"destroys a part of it": func(path string) error { return errors.Join(errRefused, os.RemoveAll(filepath.Join(path, "logs"))) },
}

func TestFolderSurvivesABadRecyclerWithOrWithoutHardLinks(t *testing.T) {
	t.Cleanup(func() { hardLink = os.Link })
	for _, hardLink = range []func(string, string) error{os.Link, func(string, string) error { return errors.ErrUnsupported }} {
		for name, recycler := range badRecyclers {
			t.Run(name, func(t *testing.T) {
				path := makeEntry(t, t.TempDir(), "entry")
				require.Error(t, withSafetyCopy(fsx.Direct, path, recycler))
				assertAloneAndWhole(t, path)
			})
		}
	}
}

func TestConfirmedRecyclingLeavesNoCopy(t *testing.T) {
	dir, inBin := t.TempDir(), filepath.Join(t.TempDir(), "entry")
	require.NoError(t, withSafetyCopy(fsx.Direct, makeEntry(t, dir, "entry"), func(path string) error { return os.Rename(path, inBin) }))
	assertWhole(t, inBin)
	assert.Empty(t, namesIn(t, dir))
}

func TestRecoverMendsACrashAtEveryStep(t *testing.T) {
	for name, recycler := range badRecyclers {
		t.Run(name, func(t *testing.T) {
			for allowed, crashed := 0, true; crashed; allowed++ {
				path := makeEntry(t, t.TempDir(), "entry")
				steps := 0
				failing := fsx.Writer{Before: func(string, string) error {
					if steps++; steps > allowed {
						return errors.New("power cut")
					}
					return nil
				}}
				err := withSafetyCopy(failing, path, recycler)
				crashed = steps > allowed
				require.Error(t, err)
				require.NoError(t, Recover(fsx.Direct, filepath.Dir(path)))
				assertAloneAndWhole(t, path)
			}
		})
	}
}

func TestRecoverTouchesNothingElse(t *testing.T) {
	dir := t.TempDir()
	names := []string{".hidden", safetyPrefix, "entry"}
	for _, name := range names {
		makeEntry(t, dir, name)
	}
	require.NoError(t, Recover(fsx.Direct, dir))
	assert.Equal(t, names, namesIn(t, dir))
	require.NoError(t, Recover(fsx.Direct, filepath.Join(dir, "absent")))
}

func TestOnlyAFolderIsSent(t *testing.T) {
	path := makeEntry(t, t.TempDir(), "entry")
	assertCode(t, "recycle-not-folder", Send(fsx.Direct, filepath.Join(path, "manifest.json"), ""))
	require.ErrorIs(t, Send(fsx.Direct, filepath.Join(path, "absent"), ""), fs.ErrNotExist)
	assertWhole(t, path)
}
