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

// Forbid gives a Writer that refuses every change below a folder, for this reason.
func (w Writer) Forbid(root string, why wording.Kind) Writer {
	refuse := Hook(func(string, string) error { return why.New() }).Below(root)
	return Writer{Before: func(op, path string) error {
		if err := refuse(op, path); err != nil {
			return err
		}
		return w.intercept(op, path)
	}}
}
