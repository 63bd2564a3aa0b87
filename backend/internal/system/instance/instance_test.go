package instance

import (
	"io"
	"os"
	"path/filepath"
	"runtime"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestAUserHasOneTrayThatOthersFindAndOneWindow(t *testing.T) {
	for _, name := range []string{"HOME", "XDG_CACHE_HOME", "LocalAppData"} {
		t.Setenv(name, t.TempDir())
	}
	_, err := Dial("")
	require.Error(t, err)
	listener, err := Listen()
	require.NoError(t, err)
	_, err = Listen()
	require.ErrorIs(t, err, ErrTaken)
	assert.Contains(t, []string{"unix", "pipe"}, listener.Addr().Network())
	if runtime.GOOS != "windows" {
		folder, err := os.Stat(filepath.Dir(listener.Address))
		require.NoError(t, err)
		assert.EqualValues(t, 0o700, folder.Mode().Perm())
	}

	go func() {
		if accepted, err := listener.Accept(); err == nil {
			_, _ = io.Copy(accepted, accepted)
			_ = accepted.Close()
		}
	}()
	connection, err := Dial("")
	require.NoError(t, err)
	echo := []byte("tea")
	_, err = connection.Write(echo)
	require.NoError(t, err)
	_, err = io.ReadFull(connection, echo)
	require.NoError(t, err)
	require.NoError(t, connection.Close())

	require.NoError(t, listener.Close())
	assert.NoDirExists(t, filepath.Dir(listener.Address))
	next, err := Listen()
	require.NoError(t, err)
	assert.NotEqual(t, listener.Address, next.Address)
	require.NoError(t, next.Close())

	release, err := ClaimWindow()
	require.NoError(t, err)
	assert.True(t, HasWindow())
	release()
	assert.False(t, HasWindow())
}
