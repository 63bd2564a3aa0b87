package main

import (
	"os"
	"path/filepath"
	"runtime"
	"slices"
)

var benchPackages = slices.Concat(desktopPackages, []systemPackage{
	{"ripgrep", hasProgram("rg")},
	{"restic", hasProgram("restic")},
	{"zstd", hasProgram("zstd")},
	{"time", hasProgram("time")},
})

func runBenchmark(args []string) error {
	if runtime.GOOS != "linux" {
		return errOtherSystem
	}
	cache, err := os.UserCacheDir()
	if err != nil {
		return err
	}
	generator, err := checksum([]string{"backend/internal/testkit/heavy/*.go"})
	if err != nil {
		return err
	}
	measure := []string{
		built("bench", "bench"), "-programs", built("bench"), "-homes", filepath.Join(cache, "dsh-keeper-bench"), "-generator", generator,
	}
	return inOrder(
		func() error { return needPackages(benchPackages) },
		needWindowLibraries, buildPage,
		func() error { return buildForLinux(built("bench")) },
		func() error {
			return buildWithWindow(productionTags, built("bench", "bare"), "-ldflags", "-s -w", "./backend/internal/testkit/bench/bare")
		},
		program("go", "build", "-o", built("bench"), "./backend/internal/testkit/bench", "./backend/internal/testkit/bench/floor").run,
		program(append(measure, args...)...).in(startedIn).run,
	)
}
