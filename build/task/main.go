// Task builds, opens, packages and tests DSH Keeper, and installs what that needs. Run it as `go run ./build/task NAME`.
package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

type task struct {
	name    string
	summary string
	run     func(args []string) error
}

var tasks = []task{
	{"start", "build the app and open it; arguments go to the app (--demo)", start},
	{"test", "run the tests and checks; --all also repeats those of Wine and the packages", testEverything},
	{"build", "build the app into build/bin", plain(buildApp)},
	{"install", "build the app and install it for the current user", plain(install)},
	{"package", "build the packages into build/bin/packages; arguments choose kinds (deb windows mac)", buildPackages},
	{"bindings", "generate frontend/wailsjs from app.go", plain(generateBindings)},
	{"lint", "lint Go, the page and the bridge, check the types and go.mod", plain(lint)},
	{"go-test", "run the Go tests, with real DSH and Chromium; arguments go to go test", testGo},
	{"page-test", "run the page's unit tests; arguments go to Vitest", testPage},
	{"e2e", "drive the page in a browser against the Go bindings; arguments go to the runner", testInBrowser},
	{"desktop-test", "test the real window, tray and notifications (Linux); arguments go to go test", testDesktop},
	{"wine-test", "run the Windows tests under Wine (Linux); arguments go to go test", testInWine},
	{"package-test", "install the packages and use them (Linux); arguments go to go test, -clone adds a fresh clone", testPackages},
	{"bench", "measure speed and memory beside baselines (Linux); arguments choose rows (list search)", runBenchmark},
	{"cross", "compile the command line for macOS", plain(crossCompile)},
	{"screenshots", "take the screenshots of every panel", takeScreenshots},
	{"icons", "render the icons from build/icons (Linux)", plain(renderIcons)},
	{"tools", "install everything that the tests need, and print where it is", plain(installTools)},
}

// atExit has what to clean up after the task, the last first.
var atExit []func()

func main() {
	chosen := slices.IndexFunc(tasks, func(t task) bool { return len(os.Args) > 1 && t.name == os.Args[1] })
	if chosen < 0 {
		fmt.Fprint(os.Stderr, "Usage: go run ./build/task NAME [ARGUMENT...]\n\n")
		for _, t := range tasks {
			fmt.Fprintf(os.Stderr, "  %-13s %s\n", t.name, t.summary)
		}
		os.Exit(2)
	}
	err := inOrder(enterCheckout, readVersion)
	if err == nil {
		err = tasks[chosen].run(os.Args[2:])
	}
	for _, cleanUp := range slices.Backward(atExit) {
		cleanUp()
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "task:", err)
		os.Exit(1)
	}
}

// plain adapts a task that takes no arguments.
func plain(run func() error) func([]string) error {
	return func(args []string) error {
		if len(args) > 0 {
			return fmt.Errorf("this task takes no arguments, but got %s", strings.Join(args, " "))
		}
		return run()
	}
}

// The folder that the task was started in, and the checkout's root.
var startedIn, checkout string

func enterCheckout() (err error) {
	if startedIn, err = os.Getwd(); err != nil {
		return err
	}
	for checkout = startedIn; !exists(filepath.Join(checkout, "wails.json")); checkout = filepath.Dir(checkout) {
		if checkout == filepath.Dir(checkout) {
			return errors.New("run this inside DSH Keeper's checkout")
		}
	}
	return os.Chdir(checkout)
}
