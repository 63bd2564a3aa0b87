package main

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
)

type nodeVersion struct{ major, minor int }

// The oldest releases that run DSH and that run Vite.
var nodeForDSH, nodeForPage = nodeVersion{24, 0}, nodeVersion{20, 19}

// isMetBy takes what `node --version` prints.
func (least nodeVersion) isMetBy(printed string) bool {
	var have nodeVersion
	if _, err := fmt.Sscanf(printed, "v%d.%d", &have.major, &have.minor); err != nil {
		return false
	}
	return have.major > least.major || have.major == least.major && have.minor >= least.minor
}

func (least nodeVersion) isOnPath() bool { return least.isMetBy(program("node", "--version").answer()) }

func findNodeForDSH() (string, error) {
	if nodeForDSH.isOnPath() {
		return exec.LookPath("node")
	}
	return installNode()
}

// nodeSnapshot gives a start-up snapshot of an empty script. It has Node's own modules compiled, which conda-forge's
// build otherwise does at each start. It suits only this Node on this processor, with the tests' flags.
func nodeSnapshot(node string) (string, error) {
	text, err := os.ReadFile("backend/internal/testkit/dshtest/node.flags")
	if err != nil {
		return "", err
	}
	flags := regexp.MustCompile(`(?m)^--\S+`).FindAllString(string(text), -1)
	build := program(node, "--print", "[process.version, v8.cachedDataVersionTag()].join()").answer()
	key := sha256.Sum256(fmt.Append(nil, node, build, flags))
	folder, err := cached(fmt.Sprintf("node-snapshot-%.6x", key), func(folder string) error {
		return inOrder(
			func() error { return writeFile(filepath.Join(folder, "empty.js"), nil) },
			program(slices.Concat([]string{node}, flags, []string{"--build-snapshot", "empty.js"})...).in(folder).run,
		)
	})
	return filepath.Join(folder, "snapshot.blob"), err
}

func needNodeForPage() error {
	if nodeForPage.isOnPath() && onPath("npm") {
		return nil
	}
	node, err := installNode()
	if err != nil {
		return err
	}
	return os.Setenv("PATH", pathStartingAt(node))
}

func pathStartingAt(node string) string {
	return filepath.Dir(node) + string(os.PathListSeparator) + os.Getenv("PATH")
}

func installNode() (string, error) {
	folder, err := cached(fmt.Sprint("node-", nodeForDSH.major), func(folder string) error {
		if onPath("micromamba") {
			return fromCondaForge(folder, fmt.Sprint("nodejs=", nodeForDSH.major))
		}
		how := map[string]string{"windows": "winget install OpenJS.NodeJS.LTS", "darwin": "brew install node"}[runtime.GOOS]
		how = cmp.Or(how, fmt.Sprint("nvm install ", nodeForDSH.major))
		return missing(fmt.Sprintf("Node.js %d or newer", nodeForDSH.major), how)
	})
	if runtime.GOOS == "windows" {
		return filepath.Join(folder, "node.exe"), err
	}
	return filepath.Join(folder, "bin", "node"), err
}
