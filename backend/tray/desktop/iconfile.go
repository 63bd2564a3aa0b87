//go:build !darwin

package desktop

import (
	"os"
	"path/filepath"
	"sync"

	"dsh-keeper/backend/internal/fsx"
)

// iconFile writes the icon where the system can read it, since Keeper is not installed in any icon theme.
var iconFile = sync.OnceValue(func() string {
	cache, err := os.UserCacheDir()
	path := filepath.Join(cache, "dsh-keeper", "icon.png")
	if err != nil || fsx.Direct.WriteFile(path, AppIcon) != nil {
		return ""
	}
	return path
})
