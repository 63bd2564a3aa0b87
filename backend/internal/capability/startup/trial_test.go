package startup

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestHalvingFindsJustThePluginsAtFault(t *testing.T) {
	for name, c := range map[string]struct {
		fails  func(on func(int) bool) bool
		guilty []int
		starts int
	}{
		"one":                   {func(on func(int) bool) bool { return on(11) }, []int{11}, 7},
		"the first and last":    {func(on func(int) bool) bool { return on(0) || on(31) }, []int{0, 31}, 13},
		"two that clash":        {func(on func(int) bool) bool { return on(3) && on(20) }, []int{20}, 7},
		"one needs the guilty":  {func(on func(int) bool) bool { return on(4) || on(9) && !on(4) }, []int{4, 9}, 14},
		"one needs a later one": {func(on func(int) bool) bool { return on(2) && !on(30) || on(8) }, []int{8}, 14},
		"none":                  {func(func(int) bool) bool { return true }, nil, 1},
	} {
		starts := 0
		guilty, err := findGuilty(32, func(off []int) (bool, error) {
			starts++
			return !c.fails(func(plugin int) bool { return !slices.Contains(off, plugin) }), nil
		})
		require.NoError(t, err)
		assert.Equal(t, c.guilty, guilty, name)
		assert.LessOrEqual(t, starts, c.starts, name)
	}
}

func TestADesktopHostLeadsToItsCommandLine(t *testing.T) {
	node := t.TempDir()
	assert.Nil(t, programOf(node, "dsh-desktop-host/lib/index.js"), "the app is gone")
	found := programOf("trial_test.go", "app.asar/dsh-desktop-host/lib/index.js")
	require.Len(t, found, 3)
	assert.Regexp(t, `dsh-desktop-host.lib.cli\.js$`, found[2])
}
