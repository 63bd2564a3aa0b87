package main

import (
	"errors"
	"fmt"
	"runtime"
	"slices"
	"strings"
	"time"
)

var lintChecks = []check{
	{"go.mod", program("go", "mod", "tidy", "-diff").run},
	{"Go lint", lintGo},
	{"page lint", func() error { return inOrder(preparePage, lintScripts(pageFolder)) }},
	{"page types", func() error { return inOrder(preparePage, checkTypes(pageFolder)) }},
	{"bridge lint", func() error { return inOrder(needPageTools, lintScripts(bridgeFolder)) }},
	{"bridge types", func() error { return inOrder(needPageTools, checkTypes(bridgeFolder)) }},
}

func lint() error { return summarise(runChecks(lintChecks)) }

// The packaging tests are about what surrounds the programs, whose own work the other layers test.
var packageInputs = []string{
	"build/task", "build/linux", "build/windows", "build/icons", "wails.json", "go.sum", "*.go",
	"frontend/package-lock.json", "backend/cli", "backend/window", "backend/tray",
}

func testEverything(args []string) error {
	began, busyBefore, all := time.Now(), busySeconds(), slices.Equal(args, []string{"--all"})
	if len(args) > 0 && !all {
		return fmt.Errorf("this task takes only --all, but got %s", strings.Join(args, " "))
	}
	// This needs only Go, and uses the cores while the rest is downloaded.
	awaitCross := startTask("macOS build", "cross")
	// Installing comes first, so that a user who is not root gets one command, and gets it at once.
	if err := installTools(); err != nil {
		return err
	}
	// Many tests wait for DSH or a window, so the Go tests run beside the rest. What never waits comes last, and keeps both
	// cores busy to the end.
	awaitGoTests := startTask("Go tests", "go-test")
	results := runChecks(slices.Concat([]check{
		{"desktop tests", func() error { return testDesktop(nil) }},
		// These share a Wine prefix, in which the installer's tests leave their stand-ins.
		{"Wine tests", func() error { return testChangedInWine(all) }},
		{"package tests", ifChanged(all, packageInputs, testPackages)},
		{"browser tests", func() error { return testInBrowser(nil) }},
		{"page tests", func() error { return testPage(nil) }},
	}, lintChecks))
	err := summarise(append(results, awaitCross(), awaitGoTests()))
	fmt.Printf("%-14s %4.0f s %4.0f s of CPU  on the whole machine\n", "in all", time.Since(began).Seconds(), busySeconds()-busyBefore)
	return err
}

// lintGo lints each system's files. The window's need cgo except on Windows, so only that one and this one get them.
func lintGo() error {
	linter, err := goLinter()
	if err != nil {
		return err
	}
	if err := needWindowLibraries(); err != nil {
		return err
	}
	cache, err := lintCache()
	if err != nil {
		return err
	}
	var failures []error
	// These are the targets that are built too, so that each is compiled once.
	for _, target := range [][2]string{{"linux", runtime.GOARCH}, {"windows", "amd64"}, {"darwin", macArch}} {
		system, run := target[0], program(linter, "run", "--allow-serial-runners").with("GOLANGCI_LINT_CACHE="+cache).with(lessCollecting...)
		if system == runtime.GOOS || system == "windows" {
			run.args = append(run.args, "--build-tags", devTags+","+packageTestTags)
		}
		if system != runtime.GOOS {
			run = run.with("GOOS="+system, "GOARCH="+target[1], "CGO_ENABLED=0")
		}
		fmt.Println("For", system)
		failures = append(failures, run.run())
	}
	return errors.Join(failures...)
}

const (
	desktopTestTag  = "desktoptest"
	packageTestTags = desktopTestTag + ",packagetest"
)

func testDesktop(args []string) error {
	if runtime.GOOS != "linux" {
		return errOtherSystem
	}
	env, err := dshEnvironment()
	if err != nil {
		return err
	}
	return inOrder(
		func() error { return needPackages(append([]systemPackage{chromium}, desktopPackages...)) },
		buildApp,
		func() error {
			return desktopTests(desktopTestTag, args).with(slices.Concat(env, browserEnvironment(), []string{"KEEPER_APP_BINARY=" + appPath()})...).run()
		},
	)
}

func testPackages(args []string) error {
	if runtime.GOOS != "linux" {
		return errOtherSystem
	}
	if err := inOrder(func() error { return needPackages(packageTestPackages) }, func() error { return buildPackages(nil) }); err != nil {
		return err
	}
	prefix, err := openWine()
	if err != nil {
		return err
	}
	return withFixedHeap(desktopTests(packageTestTags, append([]string{"-run", "^TestPackage", "-timeout=30m"}, args...))).
		with(slices.Concat(prefix.env, []string{"KEEPER_PACKAGES=" + packagesFolder(), "KEEPER_VERSION=" + appVersion})...).run()
}

func desktopTests(tags string, args []string) command {
	// Go's test cache cannot see that the app was rebuilt, hence -count.
	return program(append([]string{"go", "test", "-count=1", "-tags", tags, "./backend/window/desktoptest"}, args...)...)
}
