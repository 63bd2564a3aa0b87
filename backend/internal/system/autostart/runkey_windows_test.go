package autostart

import (
	"crypto/rand"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sys/windows/registry"
)

func scratchKeys(t *testing.T) runKey {
	base := `Software\dsh-keeper-test-` + rand.Text()
	keys := runKey{run: base + `\Run`, approved: base + `\Approved`}
	t.Cleanup(func() {
		for _, path := range []string{keys.run, keys.approved, base} {
			_ = registry.DeleteKey(registry.CURRENT_USER, path)
		}
	})
	return keys
}

func openKey(t *testing.T, path string) registry.Key {
	key, _, err := registry.CreateKey(registry.CURRENT_USER, path, registry.ALL_ACCESS)
	require.NoError(t, err)
	t.Cleanup(func() { _ = key.Close() })
	return key
}

func TestRunKey(t *testing.T) {
	keys := scratchKeys(t)
	testEntry(t, keys, func() {
		approved := openKey(t, keys.approved)
		require.NoError(t, approved.SetBinaryValue(appName, append([]byte{2}, make([]byte, 11)...)))
		assertEnabled(t, true)
		require.NoError(t, approved.SetBinaryValue(appName, append([]byte{3}, make([]byte, 11)...)))
	})
}

func TestTheCommandLineIsQuoted(t *testing.T) {
	keys := scratchKeys(t)
	require.NoError(t, keys.write([]string{`C:\Program Files\keeper.exe`, "--hidden", `D:\my home\`}))
	line, _, err := openKey(t, keys.run).GetStringValue(appName)
	require.NoError(t, err)
	assert.Equal(t, `"C:\Program Files\keeper.exe" --hidden "D:\my home\\"`, line)
}
