//go:build bindings

package native

import (
	"github.com/wailsapp/wails/v2"
	"github.com/wailsapp/wails/v2/pkg/options"

	"dsh-keeper/backend/window"
)

// Run opens nothing in this build: Wails writes frontend/wailsjs and returns.
func Run(_ *window.Shell, services []any) error { return wails.Run(&options.App{Bind: services}) }
