//go:build production

package native

import (
	"net/http"

	"github.com/wailsapp/wails/v2/pkg/options/assetserver"

	"dsh-keeper/frontend"
)

func page(others http.Handler) *assetserver.Options {
	return &assetserver.Options{Assets: frontend.Page, Handler: others}
}

const forBrowser = false
