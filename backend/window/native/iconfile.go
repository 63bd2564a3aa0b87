//go:build (production || dev) && !darwin

package native

import (
	_ "embed"
	"os"
	"path/filepath"
	"sync"

	"dsh-keeper/backend/internal/fsx"
)

//go:embed icons/app.png
var notificationIcon []byte

// iconFile writes the icon where the system can read it, since Keeper is not installed in any icon theme.
var iconFile = sync.OnceValue(func() string {
	cache, err := os.UserCacheDir()
	path := filepath.Join(cache, "dsh-keeper", "icon.png")
	if err != nil || fsx.WriteFile(path, notificationIcon) != nil {
		return ""
	}
	return path
})
