//go:build dev

package native

import (
	"io"
	"net/http"
	"os"
	"strings"

	"github.com/wailsapp/wails/v2/pkg/options/assetserver"
)

// page comes from the folder in the variable assetdir instead, when that is set.
func page(others http.Handler) *assetserver.Options {
	return &assetserver.Options{Assets: os.DirFS("frontend/dist"), Handler: others, Middleware: leaveWindowBlank}
}

// leaveWindowBlank keeps a second page from making every call too, while a browser shows the first.
func leaveWindowBlank(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if os.Getenv("devserver") == "" || !strings.Contains(r.UserAgent(), "wails.io") {
			next.ServeHTTP(w, r)
			return
		}
		w.Header().Set("Content-Type", "text/html")
		_, _ = io.WriteString(w, "<!doctype html>")
	})
}

const forBrowser = true
