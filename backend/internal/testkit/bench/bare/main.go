//go:build linux && (production || dev)

// Bare is a Wails window of Keeper's size with a few lines of text and no script.
package main

import (
	"log"
	"strings"
	"testing/fstest"

	"github.com/wailsapp/wails/v2"
	"github.com/wailsapp/wails/v2/pkg/options"
	"github.com/wailsapp/wails/v2/pkg/options/assetserver"
	"github.com/wailsapp/wails/v2/pkg/options/linux"
)

func main() {
	page := `<!doctype html><body style="background: white">` + strings.Repeat("<p>"+strings.Repeat("Bare ", 20), 20)
	err := wails.Run(&options.App{
		Title: "Bare", Width: 1180, Height: 740,
		AssetServer: &assetserver.Options{Assets: fstest.MapFS{"index.html": {Data: []byte(page)}}},
		Linux:       &linux.Options{WebviewGpuPolicy: linux.WebviewGpuPolicyNever},
	})
	if err != nil {
		log.Fatal(err)
	}
}
