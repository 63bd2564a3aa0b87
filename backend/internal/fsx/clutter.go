package fsx

import (
	"path/filepath"
	"strings"
)

// IsClutter says whether a name, or a relative path, is or lies in what a file manager makes by itself wherever a
// person looks or zips. It changes without the user's doing, so it does not count as a change to a folder.
func IsClutter(path string) bool {
	for name := range strings.SplitSeq(filepath.ToSlash(path), "/") {
		switch strings.ToLower(name) {
		case ".ds_store", "thumbs.db", "ehthumbs.db", "desktop.ini", ".directory", "__macosx":
			return true
		}
		// macOS keeps a file's attributes in one of these on any drive that is not its own.
		if strings.HasPrefix(name, "._") {
			return true
		}
	}
	return false
}
