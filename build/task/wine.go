package main

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
)

// mostSystemDependent has the arguments of the runs for every commit. Under Wine, all tests together take too long.
var mostSystemDependent = [][]string{
	{
		"-timeout=10m", "./backend/cli/windowstest", "./backend/tray/desktop",
		"./backend/internal/catalog", "./backend/internal/fsx",
		"./backend/internal/dsh/...", "./backend/internal/store/...", "./backend/internal/system/...",
	},
	{"-timeout=10m", "./backend/keeper", "-run", "Move|Relink|Import|Export|Zip|Queue|Delete|Restore|Clean|Rewind|Redo|Version|Frozen|ABackupCosts|ABackupHolds|VerifyFinds"},
}

func testInWine(args []string) error {
	runs := mostSystemDependent
	if len(args) > 0 {
		runs = [][]string{args}
	}
	prefix, err := openWine()
	if err != nil {
		return err
	}
	const shell = "keeper-shell.dll"
	env := []string{
		"GOOS=windows", "GOARCH=amd64", "CGO_ENABLED=0",
		"KEEPER_TEST_SHELL=" + shell, `KEEPER_TEST_PROGRAM=C:\dsh-keeper.com`, `KEEPER_TEST_OTHER_DRIVE=D:\`,
		// Wine cannot run this system's Node.
		"KEEPER_TEST_NODE=", "KEEPER_TEST_DSH=", "KEEPER_TEST_BROWSER=",
	}
	// The tags bring in the tray without the page. The linter has vetted the files, and Go's test cache cannot see into Wine.
	test := []string{"go", "test", "-exec", "wine", "-tags", devTags, "-vet=off", "-count=1", "-timeout=2h"}
	return inOrder(
		func() error { return prefix.addDrive("d") },
		func() error {
			return prefix.addLibrary(shell, "backend/internal/system/recycle/testdata/shell.c", "-lole32", "-lshell32")
		},
		func() error {
			return buildWindowsProgram("amd64", "build/windows/console", prefix.driveC("dsh-keeper.com"), "-ldflags", releaseLinkFlags())
		},
		func() (err error) {
			for _, args := range runs {
				err = errors.Join(err, withFixedHeap(program(slices.Concat(test, args)...)).with(slices.Concat(prefix.env, env, lessCollecting)...).run())
			}
			return err
		},
	)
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
