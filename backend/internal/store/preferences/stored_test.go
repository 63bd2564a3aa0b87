package preferences

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestFrozenPreferencesOpenWhole(t *testing.T) {
	frozen := contents(t, "testdata/stored/v1/preferences.json")
	path := storePreferences(t, frozen)
	file := Load()
	read := file.Get()
	assert.Equal(t, []string{"/sample/home", "zh-CN", "dark", "bin"}, []string{read.Home, read.Language, read.Theme, read.Panel})
	assert.Equal(t, map[string]any{"order": []any{"name", "size"}, "widths": map[string]any{"name": 320.0}}, read.Columns)

	require.NoError(t, file.Update(goDark))
	assert.Equal(t, read, Load().Get())
	assert.NoFileExists(t, path+".unreadable-1")
}
