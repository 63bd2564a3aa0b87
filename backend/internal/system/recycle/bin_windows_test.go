package recycle

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sys/windows"
	"golang.org/x/sys/windows/registry"

	"dsh-keeper/backend/internal/fsx"
)

func (b bin) refusal(path string) error {
	_, err := b.accepts(path)
	return err
}

var roomy = bin{fixedDrive: true, capacity: 2 * megabyte}

func TestBinRefusesWhatWindowsWouldDestroy(t *testing.T) {
	path := makeEntry(t, t.TempDir(), "entry")
	require.NoError(t, os.WriteFile(filepath.Join(path, "large"), make([]byte, megabyte), 0o600))
	require.NoError(t, roomy.refusal(path))
	for code, refusing := range map[string]bin{
		"recycle-drive":     {},
		"recycle-policy":    {fixedDrive: true, offByPolicy: true},
		"recycle-bin-off":   {fixedDrive: true, deletesAtOnce: true},
		"recycle-too-large": {fixedDrive: true, capacity: megabyte},
	} {
		assertCode(t, code, refusing.refusal(path))
	}
}

func TestPathLengthCountsUTF16Units(t *testing.T) {
	path := makeEntry(t, t.TempDir(), strings.Repeat("e", binPathUnits))
	longest := filepath.Join(path, "销"+strings.Repeat("x", maxPathUnits-units(path)-2))
	require.NoError(t, os.WriteFile(longest, nil, 0o600))
	require.NoError(t, roomy.refusal(path))
	require.NoError(t, os.WriteFile(longest+"x", nil, 0o600))
	assertCode(t, "recycle-path-too-long", roomy.refusal(path))
}

func TestSettingsComeFromTheRegistry(t *testing.T) {
	if !isWine() {
		t.Skip("changes the Recycle Bin's settings, so it runs only in a Wine prefix")
	}
	dir := t.TempDir()
	guid := volumeGUID(windows.StringToUTF16Ptr(filepath.VolumeName(dir) + `\`))
	require.Regexp(t, `^\{[-0-9a-fA-F]{36}\}$`, guid)
	set := func(path, name string, value uint32) {
		key, _, err := registry.CreateKey(registry.CURRENT_USER, path, registry.SET_VALUE)
		require.NoError(t, err)
		t.Cleanup(func() { _, _ = key.DeleteValue(name), key.Close() })
		require.NoError(t, key.SetDWordValue(name, value))
	}
	unset := binFor(dir)
	assert.NotZero(t, unset.capacity, "a bin whose size was never set has a limit too")
	assert.Equal(t, bin{root: filepath.VolumeName(dir) + `\`, fixedDrive: true, capacity: unset.capacity}, unset)
	set(policyKey, "NoRecycleFiles", 1)
	set(volumesKey+guid, "NukeOnDelete", 1)
	set(volumesKey+guid, "MaxCapacity", 3)
	assert.Equal(t, bin{root: unset.root, fixedDrive: true, offByPolicy: true, deletesAtOnce: true, capacity: 3 * megabyte}, binFor(dir))
	assertCode(t, "recycle-policy", Send(fsx.Direct, makeEntry(t, dir, "entry"), ""))
}
