package main

import (
	"errors"
	"fmt"
	"os"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"time"
)

type check struct {
	name string
	run  func() error
}

// skipError says why a check did not run.
type skipError string

func (e skipError) Error() string { return string(e) }

const errOtherSystem = skipError("runs on Linux only")

var lintChecks = []check{
	{"go.mod", program("go", "mod", "tidy", "-diff").run},
	{"Go lint", lintGo},
	{"page lint", func() error { return inOrder(preparePage, pageScript("lint").run) }},
	{"page types", func() error { return inOrder(preparePage, pageScript("typecheck").run) }},
	{"bridge lint", lintBridge},
	{"bridge types", checkBridgeTypes},
}

func lint() error { return summarise(runChecks(lintChecks)) }

// The packaging tests are about what surrounds the programs, whose own work the other layers test.
var (
	packageInputs = []string{
		"build/task", "build/linux", "build/windows", "build/icons", "wails.json", "go.sum", "*.go",
		"frontend/package-lock.json", "backend/cli", "backend/window", "backend/tray",
	}
	wineInputs = []string{"build/task/wine*.go", "build/windows/console", "go.sum", "backend"}
)

func testEverything(args []string) error {
	began, all := time.Now(), slices.Equal(args, []string{"--all"})
	if len(args) > 0 && !all {
		return fmt.Errorf("this task takes only --all, but got %s", strings.Join(args, " "))
	}
	// This needs only Go, and uses the cores while the rest is downloaded.
	awaitCross := startTask("macOS build", "cross")
	// Installing comes first, so that a user who is not root gets one command, and gets it at once.
	if err := installTools(); err != nil {
		return err
	}
	// Many tests wait for DSH or a window, so the longest layer runs beside the others.
	awaitGoTests := startTask("Go tests", "go-test")
	results := runChecks(slices.Concat(lintChecks, []check{
		{"page tests", func() error { return testPage(nil) }},
		{"browser tests", func() error { return testInBrowser(nil) }},
		{"desktop tests", func() error { return testDesktop(nil) }},
		// These share a Wine prefix, in which the installer's tests leave their stand-ins.
		{"Wine tests", ifChanged(all, wineInputs, testInWine)},
		{"package tests", ifChanged(all, packageInputs, testPackages)},
	}))
	err := summarise(append(results, awaitCross(), awaitGoTests()))
	fmt.Printf("%-14s %4.0f s\n", "in all", time.Since(began).Seconds())
	return err
}

type result struct {
	name string
	took time.Duration
	err  error
}

func timed(c check) result {
	began := time.Now()
	err := c.run()
	return result{name: c.name, took: time.Since(began), err: err}
}

// startTask runs a task in another process. Its output is held back until it is awaited.
func startTask(name, task string) (await func() result) {
	var output []byte
	ended := make(chan result, 1)
	go func() {
		ended <- timed(check{name, func() error {
			self, err := os.Executable()
			if err == nil {
				output, err = program(self, task).prepare().CombinedOutput()
			}
			return err
		}})
	}()
	return func() result {
		outcome := <-ended
		fmt.Printf("\n== %s\n%s", name, output)
		return outcome
	}
}

// runChecks goes on after a failure, so that one run shows everything that is wrong.
func runChecks(checks []check) (results []result) {
	for _, c := range checks {
		fmt.Printf("\n== %s\n", c.name)
		results = append(results, timed(c))
	}
	return results
}

func summarise(results []result) error {
	var failed []string
	fmt.Println()
	for _, r := range results {
		outcome := "ok"
		if _, skipped := errors.AsType[skipError](r.err); skipped {
			outcome = "skipped: " + r.err.Error()
		} else if r.err != nil {
			outcome, failed = "FAILED: "+r.err.Error(), append(failed, r.name)
		}
		fmt.Printf("%-14s %4.0f s  %s\n", r.name, r.took.Seconds(), outcome)
	}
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
	cache, err := lintCache()
	if err != nil {
		return err
	}
	var failures []error
	// These are the targets that are built too, so that each is compiled once.
	for _, target := range [][2]string{{"linux", runtime.GOARCH}, {"windows", "amd64"}, {"darwin", macArch}} {
		system, run := target[0], program(linter, "run", "--allow-serial-runners").with("GOLANGCI_LINT_CACHE="+cache)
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

// sequential matches the packages that mostly parse, which the race detector slows tenfold. Other packages' tests run
// what is concurrent in them under it.
var sequential = regexp.MustCompile(`/internal/(dsh|testkit)/|/(rollback|handover|sample)$`)

func testGo(args []string) error {
	if err := inOrder(func() error { return needPackages(goTestPackages) }, needCompiler, needPageTools); err != nil {
		return err
	}
	env, err := dshEnvironment()
	if err != nil {
		return err
	}
	test := func(args ...string) error {
		return program(append([]string{"go", "test", "-vet=off", "-timeout=1h"}, args...)...).with(append(env, browserEnvironment()...)...).run()
	}
	if len(args) > 0 {
		return test(append([]string{"-race"}, args...)...)
	}
	var listed strings.Builder
	if err := program("go", "list", "./...").runTo(&listed); err != nil {
		return err
	}
	all := strings.Fields(listed.String())
	concurrent := slices.DeleteFunc(slices.Clone(all), sequential.MatchString)
	return errors.Join(
		// The slowest package starts first, so that the others run beside it.
		test(append([]string{"-race", "./backend/keeper"}, concurrent...)...),
		test(slices.DeleteFunc(all, func(name string) bool { return !sequential.MatchString(name) })...),
		test("./backend/keeper", "-run", "^TestEveryChangeSurvives"),
	)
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
