package preferences

import (
	"io/fs"
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"dsh-keeper/backend/internal/fsx"
)

func storePreferences(t *testing.T, text string) string {
	folder := t.TempDir()
	for _, name := range []string{"HOME", "AppData", "XDG_CONFIG_HOME"} {
		t.Setenv(name, folder)
	}
	path, err := preferencesPath()
	require.NoError(t, err)
	require.NoError(t, fsx.Direct.WriteFile(path, []byte(text)))
	return path
}

func contents(t *testing.T, path string) string {
	text, err := os.ReadFile(path)
	require.NoError(t, err)
	return string(text)
}

func goDark(stored *Stored) { stored.Theme = "dark" }

func TestSavingKeepsUnknownKeysAndResetsUnknownValues(t *testing.T) {
	path := storePreferences(t, `{"version":1,"language":"tlh","panel":"bin","columns":{"order":["name"]},"later":[1]}`)
	require.NoError(t, Load(fsx.Direct).Update(goDark))
	assert.JSONEq(t,
		`{"version":1,"home":"","language":"system","theme":"dark","panel":"bin","columns":{"order":["name"]},"later":[1]}`,
		contents(t, path))
}

func TestUnreadablePreferencesAreSetAsideNotOverwritten(t *testing.T) {
	for _, text := range []string{`{"theme":"li`, ``, `[]`, `{"theme":7}`, `{"version":2}`} {
		path := storePreferences(t, text)
		require.NoError(t, os.WriteFile(path+".unreadable-1", []byte("earlier"), 0o600))

		file := Load(fsx.Direct)
		assert.Equal(t, "system", file.Get().Theme)
		assert.Equal(t, text, contents(t, path), "reading changes nothing")

		require.NoError(t, file.Update(goDark))
		assert.Equal(t, "dark", Load(fsx.Direct).Get().Theme)
		assert.Equal(t, "earlier", contents(t, path+".unreadable-1"))
		assert.Equal(t, text, contents(t, path+".unreadable-2"))
	}
}

func TestFailedSaveNamesTheFileAndHoldsForThisRun(t *testing.T) {
	path := storePreferences(t, `{"theme":"light"}`)
	file := Load(fsx.Writer{Before: func(_, _ string) error { return fs.ErrPermission }})

	require.ErrorContains(t, file.Update(goDark), path)
	assert.Equal(t, "dark", file.Get().Theme)
	assert.Equal(t, "light", Load(fsx.Direct).Get().Theme)
}

func TestSystemLanguageIsTheFirstThatKeeperHas(t *testing.T) {
	assert.Equal(t, "zh-CN", firstSupported([]string{"fr-FR", "zh-Hans-CN", "en-US"}))
	assert.Equal(t, "en", firstSupported([]string{"en-GB", "zh-CN"}))
	assert.Equal(t, "en", firstSupported([]string{"zha"}))
}
