package fsx

import (
	"regexp"
	"runtime"

	"dsh-keeper/backend/internal/wording"
)

// ErrInWSL says that Windows sees a home inside WSL, where it has neither locks nor a view of Linux's processes.
const ErrInWSL wording.Kind = "home-in-wsl"

var wslShare = regexp.MustCompile(`(?i)^[\\/]{2}([?.][\\/]UNC[\\/])?(wsl\$|wsl\.localhost)([\\/]|$)`)

// InWSL says whether a path leads from Windows into WSL, also through a link or a drive letter.
func InWSL(path string) bool { return runtime.GOOS == "windows" && leadsIntoWSL(path, Resolve) }

func leadsIntoWSL(path string, resolve func(string) string) bool {
	return wslShare.MatchString(path) || wslShare.MatchString(resolve(path))
}

// Forbid makes every later change below a folder fail for this reason.
func Forbid(root string, why wording.Kind) {
	InterceptIn(root, func(string, string) error { return why.New() })
}
