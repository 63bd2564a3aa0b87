package window

import (
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"dsh-keeper/backend/tray"
)

func TestADeepCheckCanBeCancelledAndTheNextTellsTheTray(t *testing.T) {
	shell, screen, _ := archiveAll(t)
	listing, err := (&Conversations{shell}).List(0)
	require.NoError(t, err)
	require.NoError(t, os.WriteFile(listing.Changed[0].Log, []byte("not a log"), 0o600))
	check := func(onProgress func()) bool {
		screen.mutex.Lock()
		screen.onProgress = func(progress Progress) {
			if progress.Work == "checking" {
				onProgress()
			}
		}
		screen.mutex.Unlock()
		finished, err := (&Doctor{shell}).CheckDeep()
		require.NoError(t, err)
		return finished
	}

	assert.False(t, check((&Doctor{shell}).Cancel))
	assert.True(t, check((&Changes{shell}).Cancel), "cancelling a change leaves the check alone")
	assert.Contains(t, screen.shownMenu().Lines, tray.Line{Label: "DSH cannot start: open Doctor", Target: tray.PanelDoctor})
}
