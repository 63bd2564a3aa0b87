package fsx

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"
)

func read(t *testing.T, path string) string {
	data, err := ReadFile(path)
	require.NoError(t, err)
	return string(data)
}

func TestAFailedWriteLeavesTheOldFileAndNoTemporaryOne(t *testing.T) {
	path := filepath.Join(t.TempDir(), "new", "file")
	require.NoError(t, Direct.WriteFile(path, []byte("old")))
	require.Error(t, Direct.WriteStream(path, func(w io.Writer) error {
		_, _ = w.Write(make([]byte, 1<<20))
		return errors.New("stopped")
	}))
	assert.Equal(t, "old", read(t, path))
	assert.Equal(t, 1, Measure(filepath.Dir(path)).Files)
}

func TestAWriteIsOwnerOnlyButKeepsAnExistingModeAndLink(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("has no such modes")
	}
	target, link := filepath.Join(t.TempDir(), "target"), filepath.Join(t.TempDir(), "link")
	mode := func() fs.FileMode {
		info, err := os.Stat(target)
		require.NoError(t, err)
		return info.Mode().Perm()
	}
	require.NoError(t, Direct.WriteFile(target, nil))
	assert.Equal(t, fs.FileMode(0o600), mode())

	require.NoError(t, errors.Join(os.Chmod(target, 0o640), os.Symlink(target, link), Direct.WriteFile(link, []byte("new"))))
	assert.True(t, IsLink(link))
	assert.Equal(t, "new", read(t, target))
	assert.Equal(t, fs.FileMode(0o640), mode())
}

func TestMoveNeverOverwrites(t *testing.T) {
	from, to := filepath.Join(t.TempDir(), "a"), filepath.Join(t.TempDir(), "b")
	require.NoError(t, errors.Join(Direct.WriteFile(from, []byte("a")), Direct.WriteFile(to, []byte("b"))))
	require.ErrorIs(t, Direct.Move(from, to), fs.ErrExist)
	assert.Equal(t, "ab", read(t, from)+read(t, to))
}

func TestConfineRefusesTheRootTheOutsideAndLinks(t *testing.T) {
	root := t.TempDir()
	assert.NoError(t, Confine(root, filepath.Join(root, "not", "there")))
	for _, path := range []string{root, root + "-sibling", root + "/a/../..", "relative"} {
		assert.ErrorContains(t, Confine(root, path), "does not lie inside", path)
	}
	if err := os.Symlink(t.TempDir(), filepath.Join(root, "link")); err != nil {
		t.Skip("cannot make links here: ", err)
	}
	assert.ErrorContains(t, Confine(root, filepath.Join(root, "link", "inside")), "is a link")
}

func TestJSONReadsAsNotepadSavesIt(t *testing.T) {
	const text = "{\r\n\"name\": \"数据\"\r\n}"
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)
	require.NoError(t, err)
	path := filepath.Join(t.TempDir(), "file.json")
	for _, saved := range []string{text, "\uFEFF" + text, utf16} {
		require.NoError(t, Direct.WriteFile(path, []byte(saved)))
		var file struct{ Name string }
		_, err := ReadJSON(path, &file)
		require.NoError(t, err)
		assert.Equal(t, "数据", file.Name)
	}
}

func TestJSONErrorsNameTheLineOrTheNewerVersion(t *testing.T) {
	path := filepath.Join(t.TempDir(), "file.json")
	for text, says := range map[string]string{
		"{\n\"name\": \"a\",\n}": "line 3", "{\n\"name\": 1}": "line 2", `{"name":1,"version":2}`: "format version 2",
	} {
		require.NoError(t, Direct.WriteFile(path, []byte(text)))
		_, err := ReadVersioned(path, 1, &struct{ Name string }{})
		assert.ErrorContains(t, err, says)
		assert.ErrorContains(t, err, path)
	}
}
