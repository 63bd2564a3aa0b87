package registry

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestFlagsAgreeWithTheWholeRegistry(t *testing.T) {
	pinned := strings.Replace(sound, `["c"]}`, `["c"],"pinnedSessionIds":["\u0061"]}`, 1)
	for _, path := range []string{
		writeRegistry(t, sound), writeRegistry(t, pinned), writeRegistry(t, "\uFEFF"+pinned), filepath.Join(t.TempDir(), "missing"),
		writeRegistry(t, sound[:len(sound)-2]), writeRegistry(t, ""), writeRegistry(t, strings.Replace(sound, `"version":2`, `"version":3`, 1)),
		writeRegistry(t, strings.Replace(pinned, `["\u0061"]`, `"a"`, 1)), writeRegistry(t, strings.Replace(pinned, `["\u0061"]`, `null`, 1)),
	} {
		whole, wholeErr := Read(path)
		flags, err := ReadFlags(path)
		assert.Equal(t, wholeErr, err)
		for _, id := range []string{"a", "b", "c"} {
			assert.Equal(t, slices.Contains(whole.Archived, id), flags.Archived(id), id)
			assert.Equal(t, slices.Contains(whole.Pinned, id), flags.Pinned(id), id)
		}
	}
}

func TestFlagsDecodeNoList(t *testing.T) {
	path := writeRegistry(t, strings.ReplaceAll(sound, `["c"]`, "["+strings.Repeat(`"session-other",`, 2000)+`"c"]`))
	assert.Less(t, testing.AllocsPerRun(1, func() {
		flags, err := ReadFlags(path)
		require.NoError(t, err)
		require.True(t, flags.Archived("c"))
	}), 200.0)
}
