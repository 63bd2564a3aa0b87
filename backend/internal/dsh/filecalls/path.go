package filecalls

import (
	"path"
	"strings"

	"dsh-keeper/backend/internal/lazy"
)

// A log may come from another system, so a path's own spelling says whose rules it follows.
var windowsVolume = lazy.Regexp(`^(?:[A-Za-z]:|\\\\[^\\/]+[\\/][^\\/]+)`)

// Resolve gives the clean, absolute path that a tool's argument names in the folder cwd.
func Resolve(cwd, name string) string {
	cwd, name = withoutLongPrefix(cwd), withoutLongPrefix(name)
	volume := windowsVolume().FindString(cwd)
	if own := windowsVolume().FindString(name); own != "" && (volume != "" || cwd == "") {
		rest := name[len(own):]
		// C:notes.txt is relative to the folder in use on that drive.
		if !strings.EqualFold(own, volume) || isRooted(rest) {
			return windowsPath(own, rest)
		}
		name = rest
	}
	switch {
	case volume != "" && isRooted(name):
		return windowsPath(volume, name)
	case volume != "":
		return windowsPath(volume, cwd[len(volume):]+"/"+name)
	case path.IsAbs(name), windowsVolume().MatchString(name) && isRooted(name[2:]):
		return absolute(name)
	}
	return path.Join(cwd, name)
}

// Key is the same for two absolute paths that name one file. On Windows, case and the kind of slash do not count.
func Key(name string) string {
	name = absolute(withoutLongPrefix(name))
	if windowsVolume().MatchString(name) {
		return strings.ToUpper(name)
	}
	return name
}

func absolute(name string) string {
	if volume := windowsVolume().FindString(name); volume != "" {
		return windowsPath(volume, name[len(volume):])
	}
	return path.Clean(name)
}

func windowsPath(volume, rest string) string {
	return strings.ReplaceAll(volume+path.Clean("/"+strings.ReplaceAll(rest, `\`, "/")), "/", `\`)
}

func isRooted(name string) bool { return strings.HasPrefix(name, "/") || strings.HasPrefix(name, `\`) }

func withoutLongPrefix(name string) string {
	if share, found := strings.CutPrefix(name, `\\?\UNC\`); found {
		return `\\` + share
	}
	return strings.TrimPrefix(name, `\\?\`)
}
