//go:build (production || dev) && !linux

package native

import "github.com/wailsapp/wails/v2/pkg/runtime"

// SetTheme colours the title bar on Windows. Elsewhere that is the system's to choose.
func (a *app) SetTheme(theme string) {
	switch theme {
	case "dark":
		runtime.WindowSetDarkTheme(a.ctx)
	case "light":
		runtime.WindowSetLightTheme(a.ctx)
	default:
		runtime.WindowSetSystemDefaultTheme(a.ctx)
	}
}
