package main

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestAPackagesTestsDependOnWhatTheyAreBuiltFromAndOnTheirData(t *testing.T) {
	t.Chdir(".")
	require.NoError(t, enterCheckout())
	packages, err := listPackages(forWindows, "-test", "-deps", "./backend/internal/system/recycle", "./backend/internal/fsx")
	require.NoError(t, err)
	sources := sourcesOf(packages, "dsh-keeper/backend/internal/system/recycle.test")

	for _, wanted := range []string{`/recycle/\w+_windows\.go`, `/recycle/\w+_test\.go`, `/recycle/testdata`, `/fsx/\w+\.go`, `/wording/locales/`} {
		assert.Regexp(t, wanted, sources)
	}
	for _, unwanted := range []string{`_linux`, `/fsx/\w+_test\.go`, `/capability/`, `testify`} {
		assert.NotRegexp(t, unwanted, sources)
	}
	_, err = checksum(sources)
	assert.NoError(t, err)
}
