//go:build linux && (production || dev)

// Bare is a Wails window of Keeper's size with nothing in it, which hides when it is closed.
package main

import (
	"log"
	"os"
	"slices"
	"testing/fstest"

	"github.com/wailsapp/wails/v2"
	"github.com/wailsapp/wails/v2/pkg/options"
	"github.com/wailsapp/wails/v2/pkg/options/assetserver"
	"github.com/wailsapp/wails/v2/pkg/options/linux"
)

func main() {
	err := wails.Run(&options.App{
		Title: "Bare", Width: 1180, Height: 740, HideWindowOnClose: true, StartHidden: slices.Contains(os.Args, "--hidden"),
		AssetServer: &assetserver.Options{Assets: fstest.MapFS{"index.html": {Data: []byte("<!doctype html><p>Bare</p>")}}},
		Linux:       &linux.Options{WebviewGpuPolicy: linux.WebviewGpuPolicyNever},
	})
	if err != nil {
		log.Fatal(err)
	}
}
