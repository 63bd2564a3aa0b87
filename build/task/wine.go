package main

import (
	"os"
	"path/filepath"
	"slices"
)

// mostSystemDependent is what runs when no package is named. Under Wine, all of them take too long for every commit.
var mostSystemDependent = []string{
	"./backend/cli/windowstest", "./backend/desktop/native",
	"./backend/internal/dsh/lease", "./backend/internal/part/host", "./backend/internal/part/recycle",
}

func testInWine(args []string) error {
	if len(args) == 0 {
		args = mostSystemDependent
	}
	return inWine(func(prefix winePrefix) error {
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
				return prefix.addLibrary(shell, "backend/internal/part/recycle/testdata/shell.c", "-lole32", "-lshell32")
			},
			func() error {
				return buildWindowsProgram("amd64", "build/windows/console", prefix.driveC("dsh-keeper.com"), "-ldflags", releaseLinkFlags())
			},
			program(slices.Concat(test, args)...).with(slices.Concat(prefix.env, env)...).run,
		)
	})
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
