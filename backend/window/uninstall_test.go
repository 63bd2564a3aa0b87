package window

import (
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"dsh-keeper/backend/cli"
	"dsh-keeper/backend/tray"
)

func TestTheWindowRemovesKeeperFromTheHomesThatTheCommandWould(t *testing.T) {
	user := newUser(t)
	usual, picked, named := emptyHome(t, filepath.Join(user, ".dsh")), emptyHome(t, t.TempDir()), emptyHome(t, t.TempDir())
	shell, screen := startShell(t, cli.Launch{Home: named})
	covered := func() (homes []string) {
		removal, err := (&Uninstall{shell}).Preview(false)
		require.NoError(t, err)
		for _, home := range removal.Homes {
			homes = append(homes, home.Home)
		}
		return homes
	}
	assert.Equal(t, []string{named}, covered())

	screen.picks = picked
	_, err := (&Homes{shell}).Pick()
	require.NoError(t, err)
	assert.Equal(t, picked, tray.PickedHome())
	assert.Equal(t, []string{picked, usual}, covered())
}
