package main

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
)

// mostSystemDependent has the runs for every commit. Under Wine, all tests together take too long.
var mostSystemDependent = []struct {
	tests    string
	packages []string
}{
	{".", []string{
		"./backend/cli/windowstest", "./backend/tray/desktop",
		"./backend/internal/catalog", "./backend/internal/fsx",
		"./backend/internal/dsh/...", "./backend/internal/store/...", "./backend/internal/system/...",
	}},
	{"Move|Relink|Import|Export|Zip|Queue|Delete|Restore|Clean|Rewind|Redo|Version|Frozen|ABackupCosts|ABackupHolds|VerifyFinds", []string{"./backend/keeper"}},
}

const (
	consoleSource = "build/windows/console"
	shellSource   = "backend/internal/system/recycle/testdata/shell.c"
	gapsFolder    = "backend/internal/testkit/dshtest/wine"
)

var forWindows = []string{"GOOS=windows", "GOARCH=amd64", "CGO_ENABLED=0"}

func testInWine(args []string) error {
	if len(args) == 0 {
		return testChangedInWine(true)
	}
	return inOrder(prepareWineTests, func() error { return runInWine(args) })
}

// testChangedInWine leaves out each package that has passed with the same inputs, unless always is set.
func testChangedInWine(always bool) error {
	if runtime.GOOS != "linux" {
		return errOtherSystem
	}
	if err := needPackages(winePackages); err != nil {
		return err
	}
	var outcomes []error
	for _, run := range mostSystemDependent {
		records, err := wineRecords(run.packages)
		if err != nil {
			return err
		}
		listed := len(records)
		maps.DeleteFunc(records, func(_, record string) bool { return !always && exists(record) })
		if len(records) < listed {
			fmt.Printf("%d of %d packages have passed with these inputs.\n", listed-len(records), listed)
		}
		if len(records) == 0 {
			continue
		}
		if err := prepareWineTests(); err != nil {
			return err
		}
		err = runInWine(slices.Concat([]string{"-timeout=10m", "-run", run.tests}, slices.Sorted(maps.Keys(records))))
		for _, record := range records {
			if err == nil {
				err = writeFile(record, nil)
			}
		}
		outcomes = append(outcomes, err)
	}
	if len(outcomes) == 0 {
		return errUnchanged
	}
	return errors.Join(outcomes...)
}

// wineRecords gives the passRecord of each of these packages that has tests.
func wineRecords(patterns []string) (map[string]string, error) {
	packages, err := listPackages(forWindows, slices.Concat([]string{"-test", "-deps", "-tags", devTags, "./" + consoleSource}, patterns)...)
	if err != nil {
		return nil, err
	}
	records, wine := map[string]string{}, program("wine", "--version").answer()
	for _, p := range packages {
		tested, isTest := strings.CutSuffix(p.ImportPath, ".test")
		if !isTest {
			continue
		}
		inputs := append(sourcesOf(packages, p.ImportPath), "build/task/wine*.go", "go.mod", "go.sum", shellSource, gapsFolder)
		if strings.HasSuffix(tested, "/windowstest") {
			// These tests run the built command line.
			inputs = append(inputs, sourcesOf(packages, "dsh-keeper/"+consoleSource)...)
		}
		if records[tested], err = passRecord(inputs, tested, wine); err != nil {
			return nil, err
		}
	}
	return records, nil
}

const shellLibrary = "keeper-shell.dll"

var prepareWineTests = sync.OnceValue(func() error {
	prefix, err := openWine()
	if err != nil {
		return err
	}
	return inOrder(
		func() error { return prefix.addDrive("d") },
		func() error { return prefix.addLibrary(shellLibrary, shellSource, "-lole32", "-lshell32") },
		func() error {
			return buildWindowsProgram("amd64", consoleSource, prefix.driveC("dsh-keeper.com"), "-ldflags", releaseLinkFlags())
		},
	)
})

func runInWine(args []string) error {
	prefix, err := openWine()
	if err != nil {
		return err
	}
	env := []string{
		"KEEPER_TEST_SHELL=" + shellLibrary, `KEEPER_TEST_PROGRAM=C:\dsh-keeper.com`, `KEEPER_TEST_OTHER_DRIVE=D:\`,
		// Wine cannot run this system's Node.
		"KEEPER_TEST_NODE=", "KEEPER_TEST_DSH=", "KEEPER_TEST_BROWSER=",
	}
	// The tags bring in the tray without the page. The linter has vetted the files, and Go's test cache cannot see into Wine.
	test := []string{"go", "test", "-exec", "wine", "-tags", devTags, "-vet=off", "-count=1", "-timeout=2h"}
	return withFixedHeap(program(slices.Concat(test, args)...)).with(slices.Concat(prefix.env, forWindows, env, lessCollecting)...).run()
}

func (p winePrefix) addDrive(letter string) error {
	root := filepath.Join(p.folder, "drive_"+letter)
	if err := os.Mkdir(root, 0o700); err != nil {
		return err
	}
	// Wine may have given the letter to one of this machine's own drives.
	link := filepath.Join(p.folder, "dosdevices", letter+":")
	_ = os.Remove(link)
	return os.Symlink(root, link)
}
