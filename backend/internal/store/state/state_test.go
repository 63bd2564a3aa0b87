package state

import (
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"dsh-keeper/backend/internal/dsh/layout"
	"dsh-keeper/backend/internal/fsx"
)

func homeWithSettings(t *testing.T, text string) layout.Home {
	home := layout.Home{Dir: t.TempDir()}
	require.NoError(t, fsx.Direct.WriteFile(SettingsPath(home), []byte(text)))
	return home
}

func TestSettingsAreTakenAsPeopleTypeThemAndUnknownKeysStay(t *testing.T) {
	home := homeWithSettings(t, `{"version":1,"fromLater":{"a":1}}`)
	for key, value := range map[string]string{"DELETETO": " Bin ", "checkAlerts": "off", "deletePreTickHours": "48"} {
		require.NoError(t, SetSetting(home, key, value))
	}
	want := Defaults()
	want.DeleteTo, want.CheckAlerts, want.DeletePreTickHours = "bin", false, 48
	settings, err := ReadSettings(home)
	require.NoError(t, err)
	assert.Equal(t, want, settings)
	text, err := os.ReadFile(SettingsPath(home))
	require.NoError(t, err)
	assert.Contains(t, string(text), "fromLater")
}

func TestABadSettingIsRefusedWithWhatIsAllowed(t *testing.T) {
	home := layout.Home{Dir: t.TempDir()}
	assert.ErrorContains(t, SetSetting(home, "maxDeletePerRequest", "0"), "1–100000")
	assert.ErrorContains(t, SetSetting(home, "deleteTo", "permanent"), "recycle, bin")
	assert.ErrorContains(t, SetSetting(home, "colour", "red"), "deleteTo")
	assert.NoFileExists(t, SettingsPath(home))
}

func TestOneBadValueInTheFileIsNamedAndSpoilsNoOther(t *testing.T) {
	settings, err := ReadSettings(homeWithSettings(t, `{"maxDeletePerRequest":-1,"deleteTo":"bin"}`))
	assert.ErrorContains(t, err, "maxDeletePerRequest cannot be -1")
	assert.Equal(t, "bin", settings.DeleteTo)
	assert.Equal(t, Defaults().MaxDeletePerRequest, settings.MaxDeletePerRequest)
}

func TestAListIsTakenAsJSONOrBetweenCommasAndKeepsItsCase(t *testing.T) {
	home := layout.Home{Dir: t.TempDir()}
	for typed, want := range map[string][]string{
		` C:\Work , notes,,notes`: {`C:\Work`, "notes"}, `["a, b", " "]`: {"a, b"}, "a\r\nb": {"a", "b"}, "": {},
	} {
		require.NoError(t, SetSetting(home, "autoArchiveProtectWorkspaces", typed))
		settings, err := ReadSettings(home)
		require.NoError(t, err)
		assert.Equal(t, want, settings.AutoArchiveProtectWorkspaces)
	}
	_, err := ReadSettings(homeWithSettings(t, "\ufeff{\r\n\"autoArchiveProtectIds\": [\"a\", 7]\r\n}"))
	assert.ErrorContains(t, err, `autoArchiveProtectIds cannot be ["a", 7]`)
}

func TestEveryDeclaredDefaultIsAllowed(t *testing.T) {
	defaults := Defaults()
	for _, field := range defaults.fields() {
		if declared, has := field.tag.Lookup("default"); has {
			assert.Equal(t, declared, field.json().String())
		}
		assert.True(t, field.parse(field.json().String()), field.key())
	}
	assert.Equal(t, Range{Min: 1, Max: 1440}, SettingRanges()["autoArchiveCheckMinutes"])
}
