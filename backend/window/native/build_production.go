//go:build production

package native

import (
	"github.com/wailsapp/wails/v2/pkg/options/assetserver"

	"dsh-keeper/frontend"
)

func page() *assetserver.Options { return &assetserver.Options{Assets: frontend.Page} }

const forBrowser = false
