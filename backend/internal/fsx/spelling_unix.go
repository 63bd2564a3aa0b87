//go:build unix

package fsx

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// IsInOtherCase says that what a path finds is named in another letter case, as it may be on macOS.
func IsInOtherCase(path string) bool {
	dir, name := filepath.Split(path)
	other := strings.ToUpper(name)
	if other == name {
		other = strings.ToLower(name)
	}
	// Most file systems tell the cases apart, and then the folder need not be listed.
	if other == name || !Exists(dir+other) {
		return false
	}
	entries, _ := os.ReadDir(dir)
	return !slices.ContainsFunc(entries, func(entry os.DirEntry) bool { return entry.Name() == name }) &&
		slices.ContainsFunc(entries, func(entry os.DirEntry) bool { return strings.EqualFold(entry.Name(), name) })
}
