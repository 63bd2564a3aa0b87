package autostart

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func use(t *testing.T, scratch entry) {
	locate = func() (entry, error) { return scratch, nil }
	t.Cleanup(func() { locate = systemEntry })
}

func assertEnabled(t *testing.T, want bool) {
	t.Helper()
	on, err := Enabled()
	require.NoError(t, err)
	assert.Equal(t, want, on)
}

// testEntry is what every system's entry must do. switchOff does what the system's own settings would.
func testEntry(t *testing.T, scratch entry, switchOff func()) {
	use(t, scratch)
	self, err := os.Executable()
	require.NoError(t, err)
	assertRepairedTo := func(want string) {
		t.Helper()
		require.NoError(t, Repair(self, "--hidden"))
		program, _, err := current()
		require.NoError(t, err)
		assert.Equal(t, want, program)
	}
	require.NoError(t, Set(false))
	assertRepairedTo("")
	assertEnabled(t, false)

	require.NoError(t, Set(true, self, "--hidden"))
	assertEnabled(t, true)
	assertRepairedTo(self)

	other := filepath.Join(t.TempDir(), "R&D's 100% $工具 keeper")
	require.NoError(t, os.WriteFile(other, nil, 0o600))
	require.NoError(t, scratch.write([]string{other}))
	assertRepairedTo(other)
	require.NoError(t, os.Remove(other))
	assertRepairedTo(self)

	require.NoError(t, scratch.write([]string{other}))
	switchOff()
	assertRepairedTo(other)
	assertEnabled(t, false)
	require.NoError(t, Set(true, self))
	assertEnabled(t, true)

	require.NoError(t, Set(false))
	assertEnabled(t, false)
}
