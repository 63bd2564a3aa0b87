package transfer

import (
	"io/fs"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
)

// isPlain says that a name stays inside the zip. It asks no system, so that a zip is refused on every one or on none.
func isPlain(name string) bool {
	isDrive := len(name) > 1 && name[1] == ':'
	return fs.ValidPath(name) && !isDrive && !strings.Contains(name, `\`)
}

// unfitForWindows matches the characters that Windows refuses in a name, and those that it drops from the end of one.
var unfitForWindows = regexp.MustCompile(`[<>:"|?*\x00-\x1f]|[. ](/|$)`)

// fitsHere says whether this system can give a file a plain name. On Windows, IsLocal knows the devices, such as NUL.
func fitsHere(name string) bool {
	return filepath.IsLocal(name) && (runtime.GOOS != "windows" || !unfitForWindows.MatchString(name))
}
