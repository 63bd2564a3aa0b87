package main

import (
	"os"
	"path/filepath"
	"runtime"
	"strings"
)

const (
	bundleName     = appName + ".app"
	bundledProgram = "Contents/MacOS/dsh-keeper"
)

func completeBundle() error {
	return inOrder(
		func() error {
			return fillIn("build/darwin/Info.plist", built(bundleName, "Contents", "Info.plist"), map[string]string{"VERSION": appVersion})
		},
		func() error {
			return copyFile("build/darwin/icon.icns", built(bundleName, "Contents", "Resources", "icon.icns"))
		},
		func() error {
			return writeNotices(built(bundleName, "Contents", "Resources", noticesName), productionTags)
		},
		program("codesign", "--force", "--sign", "-", built(bundleName)).run,
	)
}

func packageBundle() error {
	archive := built("packages", "dsh-keeper-"+appVersion+"-macos-"+runtime.GOARCH+".zip")
	return inOrder(buildApp, program("ditto", "-c", "-k", "--keepParent", built(bundleName), archive).run)
}

func installOnMac(home, command string) error {
	bundle := filepath.Join(home, "Applications", bundleName)
	// Started through a link, the program would not know its bundle.
	script := "#!/bin/sh\nexec '" + strings.ReplaceAll(filepath.Join(bundle, bundledProgram), "'", `'\''`) + `' "$@"` + "\n"
	return inOrder(
		// macOS ends a signed program whose file is written over.
		func() error { return os.RemoveAll(bundle) },
		program("ditto", built(bundleName), bundle).run,
		func() error { return writeProgram(command, []byte(script)) },
	)
}
