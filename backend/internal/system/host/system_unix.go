//go:build unix

package host

import (
	"context"
	"fmt"
	"os"
	"runtime"
	"slices"

	"github.com/shirou/gopsutil/v4/process"
)

const (
	userHomeVariable = "HOME"
	forks            = true
)

func belongsToOtherUser(ctx context.Context, p *process.Process) bool {
	uids, err := p.UidsWithContext(ctx)
	return err == nil && !slices.ContainsFunc(uids, func(uid uint32) bool { return int(uid) == os.Getuid() })
}

// asSeenBy follows a path through a process's own mounts, which differ from ours in a container.
func asSeenBy(p *process.Process, path string) string {
	if runtime.GOOS != "linux" || path == "" {
		return path
	}
	inside := fmt.Sprintf("/proc/%d/root%s", p.Pid, path)
	if _, err := os.Stat(inside); err != nil {
		return path
	}
	return inside
}
