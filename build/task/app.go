package main

import (
	"os"
	"os/signal"
	"path/filepath"
	"runtime"
	"sync"
)

const (
	productionTags = "desktop,production,webkit2_41"
	devTags        = "dev,webkit2_41"
)

func built(name ...string) string {
	return filepath.Join(append([]string{checkout, "build", "bin"}, name...)...)
}

// appPath is inside a bundle on macOS, which delivers notifications to bundles only.
func appPath() string {
	if runtime.GOOS == "darwin" {
		return built(bundleName, bundledProgram)
	}
	return built(executable("dsh-keeper"))
}

func start(args []string) error {
	if err := buildApp(); err != nil {
		return err
	}
	// Ctrl+C reaches the app too, and the prompt should wait until it has finished its work.
	signal.Notify(make(chan os.Signal, 1), os.Interrupt)
	return program(append([]string{appPath()}, args...)...).in(startedIn).run()
}

var buildApp = sync.OnceValue(func() error {
	if err := inOrder(needWindowLibraries, buildPage); err != nil {
		return err
	}
	if runtime.GOOS == "windows" {
		return buildForWindows(runtime.GOARCH, built())
	}
	if runtime.GOOS == "linux" {
		return buildForLinux(built())
	}
	if err := buildWithWindow(productionTags, appPath(), "-ldflags", releaseLinkFlags()); err != nil {
		return err
	}
	return completeBundle()
})

const windowProgram = "dsh-keeper-window"

// buildForLinux builds two programs, so that the commands and the tray load neither GTK nor WebKit.
func buildForLinux(folder string) error {
	return inOrder(
		program("go", "build", "-o", filepath.Join(folder, "dsh-keeper"), "-ldflags", releaseLinkFlags()).with("CGO_ENABLED=0").run,
		func() error {
			return buildWithWindow(productionTags, filepath.Join(folder, windowProgram), "-ldflags", releaseLinkFlags())
		},
	)
}

func releaseLinkFlags() string { return "-s -w -X dsh-keeper/backend/cli.Version=" + appVersion }

func buildWithWindow(tags, output string, flags ...string) error {
	build := program(append([]string{"go", "build", "-tags", tags, "-o", output}, flags...)...)
	if runtime.GOOS == "darwin" {
		// Wails uses this framework but leaves linking it to its own command-line tool.
		build = build.with("CGO_LDFLAGS=" + os.Getenv("CGO_LDFLAGS") + " -framework UniformTypeIdentifiers")
	}
	return build.run()
}

const macArch = "arm64"

// crossCompile leaves out Windows, which package-test builds and runs.
func crossCompile() error {
	return program("go", "build", "-o", built("darwin-"+macArch, "dsh-keeper")).
		with("GOOS=darwin", "GOARCH="+macArch, "CGO_ENABLED=0").run()
}

// generateBindings does what `wails generate module` does, which spares everyone a two-minute install of that tool.
var generateBindings = sync.OnceValue(func() error {
	return program("go", "run", "-tags", "bindings", ".").with("tsoutputtype=interfaces").runQuietly()
})
