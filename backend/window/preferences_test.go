package window

import (
	"io/fs"
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"dsh-keeper/backend/internal/fsx"
)

func storePreferences(t *testing.T, text string) string {
	newUser(t)
	path, err := preferencesPath()
	require.NoError(t, err)
	require.NoError(t, fsx.WriteFile(path, []byte(text)))
	return path
}

func contents(t *testing.T, path string) string {
	text, err := os.ReadFile(path)
	require.NoError(t, err)
	return string(text)
}

func goDark(stored *storedPreferences) { stored.Theme = "dark" }

func TestSavingKeepsUnknownKeysAndResetsUnknownValues(t *testing.T) {
	path := storePreferences(t, `{"version":1,"language":"tlh","panel":"bin","columns":{"order":["name"]},"later":[1]}`)
	require.NoError(t, loadPreferences().update(goDark))
	assert.JSONEq(t,
		`{"version":1,"home":"","language":"system","theme":"dark","panel":"bin","columns":{"order":["name"]},"later":[1]}`,
		contents(t, path))
}

func TestUnreadablePreferencesAreSetAsideNotOverwritten(t *testing.T) {
	for _, text := range []string{`{"theme":"li`, ``, `[]`, `{"theme":7}`, `{"version":2}`} {
		path := storePreferences(t, text)
		require.NoError(t, os.WriteFile(path+".unreadable-1", []byte("earlier"), 0o600))

		file := loadPreferences()
		assert.Equal(t, "system", file.get().Theme)
		assert.Equal(t, text, contents(t, path), "reading changes nothing")

		require.NoError(t, file.update(goDark))
		assert.Equal(t, "dark", loadPreferences().get().Theme)
		assert.Equal(t, "earlier", contents(t, path+".unreadable-1"))
		assert.Equal(t, text, contents(t, path+".unreadable-2"))
	}
}

func TestFailedSaveNamesTheFileAndHoldsForThisRun(t *testing.T) {
	path := storePreferences(t, `{"theme":"light"}`)
	file := loadPreferences()
	defer fsx.InterceptIn("", func(_, _ string) error { return fs.ErrPermission })()

	require.ErrorContains(t, file.update(goDark), path)
	assert.Equal(t, "dark", file.get().Theme)
	assert.Equal(t, "light", loadPreferences().get().Theme)
}
