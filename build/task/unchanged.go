package main

import (
	"crypto/sha256"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
)

// ifChanged skips a check that has passed on this machine with the same inputs, in any checkout, unless always is set.
// The inputs are patterns for files and folders.
func ifChanged(always bool, inputs []string, run func(args []string) error) func() error {
	return func() error {
		sum, err := checksum(inputs)
		if err != nil {
			return err
		}
		ran := false
		_, err = cached(filepath.Join("passed", sum), func(string) error {
			ran = true
			return run(nil)
		})
		switch {
		case err != nil || ran:
			return err
		case always:
			return run(nil)
		}
		return skipError("it has passed with these inputs; --all runs it")
	}
}

func checksum(patterns []string) (string, error) {
	hash, files := sha256.New(), os.DirFS(checkout)
	_, _ = fmt.Fprintln(hash, runtime.Version(), patterns)
	for _, pattern := range patterns {
		matches, _ := fs.Glob(files, pattern)
		if len(matches) == 0 {
			return "", fmt.Errorf("no input matches %s", pattern)
		}
		for _, match := range matches {
			err := fs.WalkDir(files, match, func(path string, entry fs.DirEntry, err error) error {
				if err != nil || !entry.Type().IsRegular() {
					return err
				}
				data, err := fs.ReadFile(files, path)
				_, _ = fmt.Fprintf(hash, "%s %x\n", path, sha256.Sum256(data))
				return err
			})
			if err != nil {
				return "", err
			}
		}
	}
	return fmt.Sprintf("%.12x", hash.Sum(nil)), nil
}
