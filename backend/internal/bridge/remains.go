package bridge

import (
	"os"
	"path/filepath"

	"dsh-keeper/backend/internal/dsh/layout"
	"dsh-keeper/backend/internal/fsx"
)

func stateFolder(home layout.Home) string { return filepath.Dir(presenceFolder(home)) }

// InstalledPaths gives every path that holds something of the plugin's, also those that no block names any more.
func InstalledPaths(home layout.Home) (paths []string) {
	if installed, _ := Inspect(home); installed != Absent {
		paths = append(paths, home.Join(layout.PatchName))
	}
	entries, _ := os.ReadDir(modulesFolder(home))
	for _, entry := range entries {
		if ownFolder().MatchString(entry.Name()) {
			paths = append(paths, filepath.Join(modulesFolder(home), entry.Name()))
		}
	}
	if fsx.Exists(stateFolder(home)) {
		paths = append(paths, stateFolder(home))
	}
	return paths
}

// RemoveState removes the files through which Keeper and the plugin talk. A plugin that is still loaded writes its own again.
func RemoveState(home layout.Home) error { return asReason(home.Writer.RemoveAll(stateFolder(home))) }
