package fsx

import (
	"io/fs"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
)

// IsPlain says that a name with forward slashes stays inside its folder. It asks no system, so that a zip or a backup is
// refused on every one or on none.
func IsPlain(name string) bool {
	isDrive := len(name) > 1 && name[1] == ':'
	return fs.ValidPath(name) && !isDrive && !strings.Contains(name, `\`)
}

// unfitForWindows matches the characters that Windows refuses in a name, and those that it drops from the end of one.
var unfitForWindows = regexp.MustCompile(`[<>:"|?*\x00-\x1f]|[. ](/|$)`)

// FitsHere says whether this system can give a file a plain name. On Windows, IsLocal knows the devices, such as NUL.
func FitsHere(name string) bool {
	return filepath.IsLocal(name) && (runtime.GOOS != "windows" || !unfitForWindows.MatchString(name))
}

// FitsAnyDrive is FitsHere for a drive that may follow Windows's rules on any system, as exFAT and shares do.
func FitsAnyDrive(name string) bool {
	return IsPlain(name) && filepath.IsLocal(name) && !unfitForWindows.MatchString(name)
}
