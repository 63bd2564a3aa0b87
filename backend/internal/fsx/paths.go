package fsx

import (
	"io/fs"
	"os"
	"path/filepath"

	"dsh-keeper/backend/internal/wording"
)

// IsLinkMode says whether a mode is a symlink's or a junction's. Go reports a junction as irregular.
func IsLinkMode(mode fs.FileMode) bool {
	return mode&(fs.ModeSymlink|fs.ModeIrregular) != 0 && !mode.IsDir()
}

// IsLink says whether path itself is a symlink or junction.
func IsLink(path string) bool {
	info, err := os.Lstat(path)
	return err == nil && IsLinkMode(info.Mode())
}

// Confine refuses a path that is root itself, lies outside it, or is reached through a link below it.
// Root may be a link, and path need not exist.
func Confine(root, path string) error {
	relative, err := filepath.Rel(root, path)
	if err != nil || relative == "." || !filepath.IsLocal(relative) {
		return wording.New("path-outside", "path", path, "root", root)
	}
	for ; relative != "."; relative = filepath.Dir(relative) {
		if step := filepath.Join(root, relative); IsLink(step) {
			return wording.New("path-is-link", "path", step)
		}
	}
	return nil
}

// Resolve follows the links in as much of a path as exists.
func Resolve(path string) string {
	if target, err := RealPath(path); err == nil {
		return target
	}
	if parent := filepath.Dir(path); parent != path {
		return filepath.Join(Resolve(parent), filepath.Base(path))
	}
	return path
}
