package main

import (
	"errors"
	"fmt"
	"os"
	"runtime"
	"slices"
	"strings"
	"time"
)

type check struct {
	name string
	run  func() error
}

// errOtherSystem marks a check that this system cannot run.
var errOtherSystem = errors.New("runs on Linux only")

var lintChecks = []check{
	{"go.mod", program("go", "mod", "tidy", "-diff").run},
	{"Go lint", lintGo},
	{"page lint", func() error { return inOrder(preparePage, pageScript("lint").run) }},
	{"page types", func() error { return inOrder(preparePage, pageScript("typecheck").run) }},
	{"bridge lint", lintBridge},
	{"bridge types", checkBridgeTypes},
}

func lint() error { return runChecks(lintChecks) }

func testEverything() error {
	// This needs only Go, and uses the cores while the rest is downloaded.
	awaitCross := startTask("cross")
	// Installing comes first, so that a user who is not root gets one command, and gets it at once.
	if err := installTools(); err != nil {
		return err
	}
	// Most tests spend much of their time waiting for DSH or a window, so the longest layer runs beside the others.
	awaitGoTests := startTask("go-test")
	return runChecks(slices.Concat(lintChecks, []check{
		{"page tests", func() error { return testPage(nil) }},
		{"browser tests", func() error { return testInBrowser(nil) }},
		{"desktop tests", func() error { return testDesktop(nil) }},
		{"package tests", func() error { return testPackages(nil) }},
		{"macOS build", awaitCross},
		{"Wine tests", func() error { return testInWine(nil) }},
		{"Go tests", awaitGoTests},
	}))
}

// startTask runs a task in another process. Its output is held back until it is awaited.
func startTask(name string) (await func() error) {
	var output []byte
	ended := make(chan error, 1)
	go func() {
		self, err := os.Executable()
		if err == nil {
			output, err = program(self, name).prepare().CombinedOutput()
		}
		ended <- err
	}()
	return func() error {
		err := <-ended
		fmt.Printf("%s", output)
		return err
	}
}

// runChecks goes on after a failure, so that one run shows everything that is wrong.
func runChecks(checks []check) error {
	var summary strings.Builder
	var failed []string
	for _, c := range checks {
		fmt.Printf("\n== %s\n", c.name)
		began := time.Now()
		outcome := "ok"
		switch err := c.run(); {
		case errors.Is(err, errOtherSystem):
			outcome = "skipped: " + err.Error()
		case err != nil:
			outcome = "FAILED: " + err.Error()
			failed = append(failed, c.name)
		}
		fmt.Fprintf(&summary, "%-14s %4.0f s  %s\n", c.name, time.Since(began).Seconds(), outcome)
	}
	fmt.Printf("\n%s", &summary)
	if len(failed) > 0 {
		return fmt.Errorf("failed: %s", strings.Join(failed, ", "))
	}
	return nil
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
	var failures []error
	// These are the targets that are built too, so that each is compiled once.
	for _, target := range [][2]string{{"linux", runtime.GOARCH}, {"windows", "amd64"}, {"darwin", macArch}} {
		system, run := target[0], program(linter, "run", "--allow-serial-runners")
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

func testGo(args []string) error {
	if err := inOrder(func() error { return needPackages(goTestPackages) }, needCompiler, needPageTools); err != nil {
		return err
	}
	env, err := dshEnvironment()
	if err != nil {
		return err
	}
	if len(args) == 0 {
		// The slowest package starts first, so that the others run beside it.
		args = []string{"./backend/keeper", "./..."}
	}
	return program(append([]string{"go", "test", "-race", "-timeout=1h"}, args...)...).with(append(env, browserEnvironment()...)...).run()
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
		func() error { return needPackages(desktopPackages) },
		buildApp,
		desktopTests(desktopTestTag, args).with(append(env, "KEEPER_APP_BINARY="+appPath())...).run,
	)
}

func testPackages(args []string) error {
	if runtime.GOOS != "linux" {
		return errOtherSystem
	}
	if err := inOrder(func() error { return needPackages(packageTestPackages) }, func() error { return buildPackages(nil) }); err != nil {
		return err
	}
	return inWine(func(prefix winePrefix) error {
		return withFixedHeap(desktopTests(packageTestTags, append([]string{"-run", "^TestPackage", "-timeout=30m"}, args...))).
			with(append(prefix.env, "KEEPER_PACKAGES="+packagesFolder(), "KEEPER_VERSION="+appVersion)...).run()
	})
}

func desktopTests(tags string, args []string) command {
	// Go's test cache cannot see that the app was rebuilt, hence -count.
	return program(append([]string{"go", "test", "-count=1", "-tags", tags, "./backend/desktop/desktoptest"}, args...)...)
}
