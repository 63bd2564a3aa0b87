package main

import (
	"crypto/sha256"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
)

const errUnchanged = skipError("it has passed with these inputs; --all runs it")

// ifChanged skips a check that has passed with the same inputs, unless always is set.
func ifChanged(always bool, inputs []string, run func(args []string) error) func() error {
	return func() error {
		record, err := passRecord(inputs)
		if err != nil {
			return err
		}
		if !always && exists(record) {
			return errUnchanged
		}
		if err := run(nil); err != nil {
			return err
		}
		return writeFile(record, nil)
	}
}

// passRecord names the file whose presence says that a check has passed on this machine, in any checkout. The inputs are
// patterns for files and folders, and the facts are whatever else the check depends on.
func passRecord(inputs []string, facts ...string) (string, error) {
	folder, err := cached("passes", func(string) error { return nil })
	if err != nil {
		return "", err
	}
	sum, err := checksum(inputs, facts...)
	return filepath.Join(folder, sum), err
}

func checksum(patterns []string, facts ...string) (string, error) {
	hash, files := sha256.New(), os.DirFS(checkout)
	_, _ = fmt.Fprintln(hash, runtime.Version(), patterns)
	for _, fact := range facts {
		_, _ = fmt.Fprintln(hash, fact)
	}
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
