package programs

import (
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"dsh-keeper/backend/internal/fsx"
)

func TestTheProgramsFindEachOtherInABuildAndInAnInstallation(t *testing.T) {
	for main, window := range map[string]string{"dsh-keeper": "dsh-keeper-window", "bin/dsh-keeper": "lib/dsh-keeper/dsh-keeper-window"} {
		root := t.TempDir()
		main, window = filepath.Join(root, main), filepath.Join(root, window)
		assert.Empty(t, windowOf(main))
		assert.Equal(t, window, mainOf(window), "alone, the window's program does all")
		require.NoError(t, fsx.Direct.WriteFile(main, nil))
		require.NoError(t, fsx.Direct.WriteFile(window, nil))
		assert.Equal(t, []string{window, main, main}, []string{windowOf(main), mainOf(window), mainOf(main)})
	}
}
