package startup

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"dsh-keeper/backend/internal/change"
	"dsh-keeper/backend/internal/dsh/boot"
	"dsh-keeper/backend/internal/fsx"
	"dsh-keeper/backend/internal/store/state"
	"dsh-keeper/backend/internal/wording"
)

// program is the start of a command line that stands for "dsh".
type program []string

const npmScript = "node_modules/@deepseek-ai/dsh/lib/bin.js"

// findProgram prefers the one that runs this profile, or last did. The user may name one.
func findProgram(current *change.State, points []state.RestorePoint, profile, named string) (program, error) {
	if named != "" {
		if found := programAt(named); found != nil {
			return found, nil
		}
		return nil, wording.New("trial-not-program", "path", named)
	}
	var candidates []program
	for _, process := range current.Host.Hosts {
		if process.Profile == profile && process.HomeKnown {
			candidates = append(candidates, programOf(process.Runtime, process.Script))
		}
	}
	for _, point := range points {
		if point.Profile == profile {
			candidates = append(candidates, programOf(point.Runtime, point.Script))
		}
	}
	onPath, _ := exec.LookPath("dsh")
	if desktop := programAt(desktopCommand()); profile == boot.DesktopProfile {
		candidates = append(candidates, desktop, programAt(onPath))
	} else if linked := current.Home.Join("profiles", npmScript); current.Upgraded {
		// Only DSH 0.1 links a home to itself, so that link may lead to an old copy.
		candidates = append(candidates, programAt(onPath), desktop, programAt(linked))
	} else {
		candidates = append(candidates, programAt(linked), programAt(onPath), desktop)
	}
	if at := slices.IndexFunc(candidates, func(found program) bool { return found != nil }); at >= 0 {
		return candidates[at], nil
	}
	return nil, wording.New("trial-no-program")
}

// programOf gives nil if a process's program is no longer there.
func programOf(node, script string) program {
	if !isFile(node) {
		return nil
	}
	// The desktop app's scripts lie in an archive, and the one for its command line is beside the one for its window.
	if strings.EqualFold(filepath.Base(filepath.Dir(filepath.Dir(script))), "dsh-desktop-host") {
		return program{node, "--expose-internals", filepath.Join(filepath.Dir(script), "cli.js")}
	} else if !isFile(script) {
		return nil
	}
	return program{node, script}
}

// programAt takes DSH's script, or a command that starts it.
func programAt(path string) program {
	if !isFile(path) {
		return nil
	}
	if target := fsx.Resolve(path); filepath.Ext(target) == ".js" {
		node, _ := exec.LookPath("node")
		return programOf(node, target)
	}
	return program{path}
}

func isFile(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular()
}

// desktopCommand is where the desktop app has its command, if it was installed in the usual place.
func desktopCommand() string {
	if runtime.GOOS == "windows" {
		return filepath.Join(os.Getenv("LOCALAPPDATA"), `Programs\DeepSeek Harness\resources\runtime\cli\bin\dsh.cmd`)
	}
	return "/Applications/DeepSeek Harness.app/Contents/Resources/runtime/cli/bin/dsh"
}
