package main

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/gofrs/flock"
)

const linterVersion = "2.12.2"

func installTools() error {
	err := inOrder(
		func() error {
			return needPackages(slices.Concat(windowPackages, goTestPackages, browserPackages, packageTestPackages))
		},
		needCompiler, needPageTools,
	)
	if err != nil {
		return err
	}
	linter, err := goLinter()
	if err != nil {
		return err
	}
	env, err := dshEnvironment()
	if err != nil {
		return err
	}
	fmt.Printf("%s\n%s\n", linter, strings.Join(append(env, browserEnvironment()...), "\n"))
	return nil
}

// cached gives a tool's folder in the user's cache, and fills it first unless an earlier install ran to its end.
func cached(name string, install func(folder string) error) (string, error) {
	cache, err := os.UserCacheDir()
	if err != nil {
		return "", err
	}
	folder := filepath.Join(cache, "dsh-keeper-tools", name)
	if err := os.MkdirAll(filepath.Dir(folder), 0o755); err != nil {
		return "", err
	}
	lock := flock.New(folder + ".lock")
	if err := lock.Lock(); err != nil {
		return "", err
	}
	defer lock.Close()

	marker := filepath.Join(folder, ".installed")
	if exists(marker) {
		return folder, nil
	}
	return folder, inOrder(
		func() error { return os.RemoveAll(folder) },
		func() error { return install(folder) },
		func() error { return writeFile(marker, nil) },
	)
}

func fromCondaForge(folder, spec string) error {
	return program("micromamba", "create", "--yes", "--quiet", "--prefix", folder,
		"--override-channels", "--channel", "conda-forge", spec).run()
}

func goLinter() (string, error) {
	folder, err := cached("golangci-lint-"+linterVersion, func(folder string) error {
		// A ready build takes seconds, and compiling takes minutes. On Windows conda lays its folders out differently.
		if runtime.GOOS != "windows" && onPath("micromamba") {
			return fromCondaForge(folder, "golangci-lint="+linterVersion)
		}
		return program("go", "install", "github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v"+linterVersion).
			with("GOBIN=" + filepath.Join(folder, "bin")).run()
	})
	return filepath.Join(folder, "bin", executable("golangci-lint")), err
}

// lintCache gives each checkout its own. The linter stores findings with their absolute paths, so a shared cache reports
// another checkout's files, and misses their nolint comments once those files are gone.
func lintCache() (string, error) {
	checkout, err := os.Getwd()
	if err != nil {
		return "", err
	}
	return cached(fmt.Sprintf("lint-cache-%.6x", sha256.Sum256([]byte(checkout))), func(string) error { return nil })
}

// dshEnvironment installs real DSH and a Node that runs it, and gives the variables by which the tests find them.
func dshEnvironment() ([]string, error) {
	node, err := findNodeForDSH()
	if err != nil {
		return nil, err
	}
	lock, err := os.ReadFile("build/dsh/package-lock.json")
	if err != nil {
		return nil, err
	}
	folder, err := cached(fmt.Sprintf("dsh-%.6x", sha256.Sum256(lock)), func(folder string) error {
		return inOrder(
			needNodeForPage,
			func() error { return copyFile("build/dsh/package.json", filepath.Join(folder, "package.json")) },
			func() error { return writeFile(filepath.Join(folder, "package-lock.json"), lock) },
			program("npm", "ci", "--legacy-peer-deps", "--ignore-scripts", "--no-audit", "--no-fund", "--loglevel=error").
				in(folder).run,
		)
	})
	if err != nil {
		return nil, err
	}
	snapshot, err := nodeSnapshot(node)
	// The tests start Playwright and DSH's modules again and again.
	return []string{
		"KEEPER_TEST_NODE=" + node, "KEEPER_TEST_DSH=" + folder,
		"KEEPER_TEST_SNAPSHOT=" + snapshot, "NODE_COMPILE_CACHE=" + filepath.Join(folder, "compiled"),
	}, err
}
