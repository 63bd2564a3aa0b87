package fsx

import (
	"path/filepath"
	"strings"

	"golang.org/x/sys/windows"
)

// IsInOtherCase says that what a path finds is named in another letter case.
func IsInOtherCase(path string) bool {
	name, err := extended(path)
	if err != nil {
		return false
	}
	var found windows.Win32finddata
	search, err := windows.FindFirstFile(name, &found)
	if err != nil {
		return false
	}
	_ = windows.FindClose(search)
	actual := windows.UTF16ToString(found.FileName[:])
	return actual != filepath.Base(path) && strings.EqualFold(actual, filepath.Base(path))
}
