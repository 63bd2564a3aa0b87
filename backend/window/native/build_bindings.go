//go:build bindings

package native

import (
	"github.com/wailsapp/wails/v2"
	"github.com/wailsapp/wails/v2/pkg/options"
)

// Run opens nothing in this build: Wails writes frontend/wailsjs and returns.
func Run(given Options) error { return wails.Run(&options.App{Bind: given.Bind}) }
