package host

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"dsh-keeper/backend/internal/fsx"
	"dsh-keeper/backend/internal/lazy"
)

// command is what a host's command line says about it.
type command struct {
	desktop bool
	// scripted is true for the profiles that programs drive, which have no sidebar.
	scripted bool
	// home is set for the desktop app alone; other hosts take theirs from the environment.
	home string
}

var (
	runtimeName = lazy.Regexp(`^(node(js)?[-\d.]*|bun|electron|deepseek[ -]harness)(\.exe)?$`)
	// optionsWithValue are Node's options whose next argument is not the script.
	optionsWithValue = []string{
		"-r", "--require", "--import", "--loader", "--experimental-loader", "-C", "--conditions",
		"--env-file", "--env-file-if-exists", "--disable-warning", "--inspect-port", "--title",
	}
	// The dsh command does these without opening a home's conversations.
	otherCommands = []string{"plugin", "-h", "--help", "-V", "--version"}
	dumpOptions   = []string{"--dump-config", "--dump-default-config"}
)

// recognise accepts only a process that itself runs DSH's script, and so no shell, npx, sudo or editor that names it.
// It asks for the working directory only to place a relative script.
func recognise(args []string, workingDir func() string) (command, bool) {
	if len(args) < 2 {
		return command{}, false
	}
	at := scriptIndex(args)
	// A rebranded desktop app has another name, but the same option.
	if at < 0 || !runtimeName().MatchString(path.Base(folded(args[0]))) && !slices.Contains(args[:at], "--expose-internals") {
		return command{}, false
	}
	script, rest := folded(args[at]), args[at+1:]
	if script == "bin.js" || script == "lib/bin.js" {
		script = path.Join(folded(workingDir()), script)
	}
	// A link to DSH's script may have any name.
	if filepath.IsAbs(args[at]) && !endsWith(script, "dsh") && fsx.IsLink(args[at]) {
		target, _ := fsx.RealPath(args[at])
		script = folded(target)
	}
	switch {
	case endsWith(script, "dsh-desktop-host/lib/index.js"):
		return command{desktop: true, home: desktopHome(rest)}, true
	case endsWith(script, "dsh"), endsWith(script, "dsh/lib/bin.js"), endsWith(script, "dsh-desktop-host/lib/cli.js"):
		return command{scripted: isScripted(rest)}, bootsProfile(rest)
	}
	return command{}, false
}

// scriptIndex is negative when there is no script, as in Electron's renderers and utilities.
func scriptIndex(args []string) int {
	for i := 1; i < len(args); i++ {
		switch {
		case strings.HasPrefix(args[i], "--type="):
			return -1
		case slices.Contains(optionsWithValue, args[i]):
			i++
		case !strings.HasPrefix(args[i], "-"):
			return i
		}
	}
	return -1
}

// bootsProfile takes a command that it does not know for a host, since a later DSH may add some.
func bootsProfile(args []string) bool {
	if len(args) > 0 && slices.Contains(otherCommands, args[0]) {
		return false
	}
	return !slices.ContainsFunc(args, func(arg string) bool { return slices.Contains(dumpOptions, arg) })
}

// profileOf gives the profile that a host's command line names.
func profileOf(args []string, desktop bool) string {
	rest := args[scriptIndex(args)+1:]
	for i, arg := range rest {
		if profile, inline := strings.CutPrefix(arg, "--profile="); inline || i > 0 && rest[i-1] == "--profile" {
			return profile
		}
	}
	if desktop {
		return "desktop"
	} else if len(rest) > 0 && !strings.HasPrefix(rest[0], "-") {
		return rest[0]
	}
	return ""
}

func isScripted(args []string) bool {
	for i, arg := range args {
		profile, inline := strings.CutPrefix(arg, "--profile=")
		if (inline || i == 0 || args[i-1] == "--profile") && slices.Contains([]string{"headless", "acp", "sdk"}, profile) {
			return true
		}
	}
	return false
}

var desktopProfile = lazy.Regexp(`(?i)^(.+?)[/\\]+profiles[/\\]+desktop[/\\]*$`)

func desktopHome(args []string) string {
	for _, arg := range args {
		if match := desktopProfile().FindStringSubmatch(arg); match != nil {
			return match[1]
		}
	}
	return ""
}

func folded(name string) string {
	return path.Clean(strings.ToLower(strings.ReplaceAll(name, `\`, "/")))
}

func endsWith(name, tail string) bool { return strings.HasSuffix("/"+name, "/"+tail) }
