package main

import (
	"encoding/json"
	"os"
	"path/filepath"
	"sync"
)

const pageFolder = "frontend"

var preparePage = sync.OnceValue(func() error { return inOrder(needPageTools, generateBindings) })

var buildPage = sync.OnceValue(func() error { return inOrder(preparePage, pageScript("build").run) })

func pageScript(name string, args ...string) command {
	line := []string{"npm", "run", name}
	if len(args) > 0 {
		line = append(append(line, "--"), args...)
	}
	return program(line...).in(pageFolder)
}

func testPage(args []string) error { return inOrder(preparePage, pageScript("test", args...).run) }

func testInBrowser(args []string) error { return runBrowserScript("e2e", args) }

func takeScreenshots(args []string) error { return runBrowserScript("screenshots", args) }

func runBrowserScript(name string, args []string) error {
	devBinary, sampleBinary := built("test", executable("dsh-keeper-dev")), built("test", executable("mksample"))
	env, err := dshEnvironment()
	if err != nil {
		return err
	}
	// The tests damage compressed logs, and the oldest Node that builds the page has no zstd.
	node, err := findNodeForDSH()
	if err != nil {
		return err
	}
	env = append(env, "PATH="+pathStartingAt(node), "KEEPER_DEV_BINARY="+devBinary, "KEEPER_SAMPLE_BINARY="+sampleBinary)
	env = append(env, inMemory()...)
	return inOrder(
		needWindowLibraries,
		func() error { return needPackages(browserPackages) },
		buildPage,
		func() error { return buildWithWindow(devTags, devBinary) },
		program("go", "build", "-o", sampleBinary, "./backend/internal/testkit/mksample").run,
		pageScript(name, args...).with(env...).run,
	)
}

func installPagePackages() error {
	if matchesLock(pageFolder) {
		return nil
	}
	return program("npm", "ci", "--no-audit", "--no-fund").in(pageFolder).run()
}

// matchesLock compares the lock file with npm's record of what it installed.
func matchesLock(folder string) bool {
	wanted := readLock(filepath.Join(folder, "package-lock.json"))
	installed := readLock(filepath.Join(folder, "node_modules", ".package-lock.json"))
	for path, want := range wanted {
		have, present := installed[path]
		isProject, forOtherSystem := path == "", want.Optional && !present
		if !isProject && !forOtherSystem && have.Version != want.Version {
			return false
		}
	}
	return len(wanted) > 0 && len(installed) > 0
}

type lockedPackage struct {
	Version  string `json:"version"`
	Optional bool   `json:"optional"`
}

func readLock(path string) map[string]lockedPackage {
	var lock struct {
		Packages map[string]lockedPackage `json:"packages"`
	}
	text, err := os.ReadFile(path)
	if err != nil || json.Unmarshal(text, &lock) != nil {
		return nil
	}
	return lock.Packages
}
