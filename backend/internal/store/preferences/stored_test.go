package preferences

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"dsh-keeper/backend/internal/fsx"
)

func TestFrozenPreferencesOpenWhole(t *testing.T) {
	frozen := contents(t, "testdata/stored/v1/preferences.json")
	path := storePreferences(t, frozen)
	file := Load(fsx.Direct)
	read := file.Get()
	assert.Equal(t, []string{"/sample/home", "zh-CN", "dark", "bin"}, []string{read.Home, read.Language, read.Theme, read.Panel})
	assert.Equal(t, map[string]any{"order": []any{"name", "size"}, "widths": map[string]any{"name": 320.0}}, read.Columns)

	require.NoError(t, file.Update(goDark))
	assert.Equal(t, read, Load(fsx.Direct).Get())
	assert.NoFileExists(t, path+".unreadable-1")
}
