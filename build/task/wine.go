package main

import "slices"

// mostSystemDependent is what runs when no package is named. Under Wine, all of them take too long for every commit.
var mostSystemDependent = []string{
	"./backend/internal/dsh/lease", "./backend/internal/part/host", "./backend/internal/part/recycle",
}

func testInWine(args []string) error {
	if len(args) == 0 {
		args = mostSystemDependent
	}
	return inWine(func(prefix winePrefix) error {
		const shell = "keeper-shell.dll"
		if err := prefix.addLibrary(shell, "backend/internal/part/recycle/testdata/shell.c", "-lole32", "-lshell32"); err != nil {
			return err
		}
		env := []string{
			"GOOS=windows", "GOARCH=amd64", "CGO_ENABLED=0", "KEEPER_TEST_SHELL=" + shell,
			// Wine cannot run this system's Node.
			"KEEPER_TEST_NODE=", "KEEPER_TEST_DSH=", "KEEPER_TEST_BROWSER=",
		}
		// The linter has vetted the Windows files, and Go's test cache cannot see into Wine.
		test := []string{"go", "test", "-exec", "wine", "-vet=off", "-count=1", "-timeout=30m"}
		return program(slices.Concat(test, args)...).with(slices.Concat(prefix.env, env)...).run()
	})
}
