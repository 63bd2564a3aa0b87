package toastkeys

import (
	"crypto/rand"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sys/windows/registry"

	"dsh-keeper/backend/internal/fsx"
)

func useScratchClasses(t *testing.T) {
	usual := classes
	classes = `Software\dsh-keeper-test-` + rand.Text()
	t.Cleanup(func() {
		assert.NoError(t, deleteTree(classes))
		classes = usual
	})
}

func write(t *testing.T, path, name, text string) {
	key, _, err := registry.CreateKey(registry.CURRENT_USER, classes+`\`+path, registry.SET_VALUE)
	require.NoError(t, err)
	require.NoError(t, key.SetStringValue(name, text))
	require.NoError(t, key.Close())
}

// register writes what Wails and its toast library write when a window starts.
func register(t *testing.T, program, id string) {
	write(t, `AppUserModelId\`+filepath.Base(program), "CustomActivator", id)
	write(t, `CLSID\`+id+`\LocalServer32`, "", `"`+program+`" %1`)
	if _, first := activatorOf(sharedActivator); first == "" {
		write(t, `CLSID\`+sharedActivator+`\LocalServer32`, "", program)
	}
}

func remaining(t *testing.T) []string {
	apps, err := subkeys(classes + `\AppUserModelId`)
	require.NoError(t, err)
	ids, err := subkeys(classes + `\CLSID`)
	require.NoError(t, err)
	return append(apps, ids...)
}

const (
	ownID     = "{11111111-aaaa-4111-8111-111111111111}"
	renamedID = "{22222222-aaaa-4222-8222-222222222222}"
	otherID   = "{33333333-aaaa-4333-8333-333333333333}"
)

func TestTheKeysOfEveryCopyGoAndAnotherProgramsStay(t *testing.T) {
	useScratchClasses(t)
	self, err := os.Executable()
	require.NoError(t, err)
	renamed := filepath.Join(t.TempDir(), "管家.exe")
	require.NoError(t, fsx.Direct.Copy(self, renamed))
	register(t, `C:\gone\DSH-Keeper (1).exe`, ownID)
	register(t, renamed, renamedID)
	register(t, `C:\gone\other.exe`, otherID)

	found, err := Find()
	require.NoError(t, err)
	assert.Len(t, found, 5)
	require.NoError(t, Remove())
	assert.ElementsMatch(t, []string{"other.exe", otherID}, remaining(t))
}

func TestTheSharedActivatorStaysWithAnotherProgram(t *testing.T) {
	useScratchClasses(t)
	require.NoError(t, Remove(), "with no keys at all")
	register(t, `C:\gone\other.exe`, otherID)
	register(t, `C:\gone\dsh-keeper.exe`, ownID)
	write(t, `AppUserModelId\dsh-keeper-damaged.exe`, "CustomActivator", "")
	require.NoError(t, Remove())
	assert.ElementsMatch(t, []string{"other.exe", otherID, sharedActivator}, remaining(t))
}
