package bridge

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

var patchRepairs = map[string]string{
	"":                  "[]\n",
	"\uFEFF# mine\r\n#": "\uFEFF# mine\r\n#\r\n[]\r\n",
	"# 插件\r\n- insert:\r\n    - id: a # why\r\n      name: file:///gone%20away/a.js\r\n    - {id: b, name: ./gone.js}\r\n": "# 插件\r\n- insert:\r\n" +
		"    - disabled: true\r\n      id: a # why\r\n      name: file:///gone%20away/a.js\r\n    - {disabled: true, id: b, name: ./gone.js}\r\n",
	"- insert:\n  - name: /gone.js\n    disabled: false\n": "- insert:\n  - name: /gone.js\n    disabled: true\n",
	"\xff\xfe[\x00]\x00":     "[]",
	"- insert:\n\t- id: a\n": "[]\n# - insert:\n# \t- id: a\n",
	"\x00\x00":               "[]\n",

	"- insert: [{id: a, name: ./here.js}, {name: some-package}]\n":          "",
	"- insert: [{id: a, name: /gone.js, disabled: !!js 'isGone()'}]\n":      "",
	"- insert: [{id: a, name: /gone.js}]\n- {id: a, disabled: true}\n# end": "",
}

func TestRepairingAPatchLeavesTheRestOfTheText(t *testing.T) {
	dir := t.TempDir()
	path := filepath.Join(dir, "cordis.patch.yml")
	require.NoError(t, os.WriteFile(filepath.Join(dir, "here.js"), nil, 0o600))
	for text, want := range patchRepairs {
		require.NoError(t, os.WriteFile(path, []byte(text), 0o600))
		repair, err := RepairPatch(path, []string{dir})
		require.NoError(t, err)
		if want == "" {
			assert.Nil(t, repair, text)
		} else if assert.NotNil(t, repair, text) {
			assert.Equal(t, want, string(repair.Text))
		}
	}
}

// FuzzPatch holds that one repair is enough for any text.
func FuzzPatch(f *testing.F) {
	for text := range patchRepairs {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		var first, second PatchRepair
		first.rebuild("patch", text, nil)
		second.rebuild("patch", string(first.Text), nil)
		require.Equal(t, PatchRepair{Text: first.Text}, second)
	})
}
