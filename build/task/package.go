package main

import (
	"crypto/sha256"
	"fmt"
	"os"
	"runtime"
	"slices"
	"strings"
)

type packageKind struct {
	name    string
	builtOn []string
	build   func() error
}

var packageKinds = []packageKind{
	{"deb", []string{"linux"}, packageDeb},
	{"windows", []string{"linux", "windows"}, packageWindows},
	{"mac", []string{"darwin"}, packageBundle},
}

func packagesFolder() string { return built("packages") }

// buildPackages builds the kinds that are named, or all that this system can.
func buildPackages(names []string) error {
	var possible []string
	builds := map[string]func() error{}
	for _, kind := range packageKinds {
		if slices.Contains(kind.builtOn, runtime.GOOS) {
			possible, builds[kind.name] = append(possible, kind.name), kind.build
		}
	}
	if len(names) == 0 {
		names = possible
	}
	steps := []func() error{func() error { return emptyFolder(packagesFolder()) }}
	for _, name := range names {
		if builds[name] == nil {
			return fmt.Errorf("cannot build the package %q. This system builds: %s", name, strings.Join(possible, ", "))
		}
		steps = append(steps, builds[name])
	}
	return inOrder(append(steps, writeChecksums)...)
}

// writeChecksums writes what `sha256sum --check` reads.
func writeChecksums() error {
	files, err := os.ReadDir(packagesFolder())
	if err != nil {
		return err
	}
	var sums []byte
	fmt.Printf("\nIn %s:\n", packagesFolder())
	for _, file := range files {
		data, err := os.ReadFile(built("packages", file.Name()))
		if err != nil {
			return err
		}
		sums = fmt.Appendf(sums, "%x  %s\n", sha256.Sum256(data), file.Name())
		fmt.Printf("%5.1f MB  %s\n", float64(len(data))/1e6, file.Name())
	}
	return writeFile(built("packages", "SHA256SUMS"), sums)
}
