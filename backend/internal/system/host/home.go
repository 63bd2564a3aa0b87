package host

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"os/user"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/shirou/gopsutil/v4/process"
)

// homeOf gives a host's home, or "" when it cannot be told.
func homeOf(ctx context.Context, p *process.Process, c command) string {
	home := c.home
	if !c.desktop {
		environment, _ := p.EnvironWithContext(ctx)
		home = homeIn(environment, func() string { return accountHome(ctx, p) })
	}
	if home == "" || filepath.IsAbs(home) {
		return home
	}
	if dir := workingDir(ctx, p); dir != "" {
		return filepath.Join(dir, home)
	}
	return ""
}

// homeIn applies DSH's rule to another process's environment. An empty one could not be read.
func homeIn(environment []string, accountHome func() string) string {
	if !slices.ContainsFunc(environment, func(entry string) bool { return entry != "" }) {
		return ""
	}
	home := variable(environment, "DSH_HOME")
	if strings.TrimSpace(home) == "" {
		home = "~/.dsh"
	}
	if home != "~" && !strings.HasPrefix(home, "~/") && !strings.HasPrefix(home, `~\`) {
		return home
	}
	userHome := variable(environment, userHomeVariable)
	if userHome == "" {
		userHome = accountHome()
	}
	if userHome == "" {
		return ""
	}
	return filepath.Join(userHome, home[min(2, len(home)):])
}

func variable(environment []string, name string) string {
	for _, entry := range environment {
		key, value, _ := strings.Cut(entry, "=")
		if key == name || runtime.GOOS == "windows" && strings.EqualFold(key, name) {
			return value
		}
	}
	return ""
}

func accountHome(ctx context.Context, p *process.Process) string {
	name, err := p.UsernameWithContext(ctx)
	if err != nil {
		return ""
	}
	account, err := user.Lookup(name)
	if err != nil {
		return ""
	}
	return account.HomeDir
}

// sameFolder compares by file identity, so that links, mounts and letter case do not matter.
func sameFolder(theirs, ours string) (same, known bool) {
	if theirs == "" {
		return false, false
	}
	theirInfo, err := os.Stat(theirs)
	if err != nil {
		// A DSH that is starting may not have made its home yet.
		return filepath.Clean(theirs) == filepath.Clean(ours), errors.Is(err, fs.ErrNotExist)
	}
	ourInfo, err := os.Stat(ours)
	if err != nil {
		return false, errors.Is(err, fs.ErrNotExist)
	}
	return os.SameFile(theirInfo, ourInfo), true
}
