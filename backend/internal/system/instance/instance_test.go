package instance

import (
	"bytes"
	"errors"
	"io"
	"net"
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
	if runtime.GOOS != "windows" {
		folder, err := os.Stat(filepath.Dir(listener.Address))
		require.NoError(t, err)
		assert.EqualValues(t, 0o700, folder.Mode().Perm())
	}

	ended := make(chan struct{})
	go func() {
		defer close(ended)
		for {
			accepted, err := listener.Accept()
			if errors.Is(err, net.ErrClosed) {
				return
			} else if err == nil {
				go func() {
					_, _ = io.Copy(accepted, accepted)
					_ = accepted.Close()
				}()
			}
		}
	}()
	for range 3 {
		connection, err := Dial("")
		require.NoError(t, err)
		defer connection.Close()
		assert.Contains(t, []string{"unix", "pipe"}, connection.RemoteAddr().Network())
		sent, echo := bytes.Repeat([]byte("tea"), 100_000), make([]byte, 300_000)
		go func() { _, _ = connection.Write(sent) }()
		_, err = io.ReadFull(connection, echo)
		require.NoError(t, err)
		assert.True(t, bytes.Equal(sent, echo))
	}

	require.NoError(t, listener.Close())
	<-ended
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
