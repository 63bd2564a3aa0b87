package host

import (
	"context"
	"path/filepath"
	"slices"
	"time"

	"github.com/shirou/gopsutil/v4/process"
)

const retryDelay = 25 * time.Millisecond

// findHosts keeps no verdict between calls: a process can become DSH by exec, and pids are reused.
func findHosts(ctx context.Context, home string) ([]Process, error) {
	pids, err := process.PidsWithContext(ctx)
	if err != nil {
		return nil, err
	}
	var hosts []Process
	for _, pid := range pids {
		// NewProcess would read far more than the command line, which rules out nearly all.
		if host, counts := examine(ctx, &process.Process{Pid: pid}, home); counts {
			hosts = append(hosts, host)
		}
	}
	slices.SortFunc(hosts, func(a, b Process) int { return a.PID - b.PID })
	return hosts, nil
}

func examine(ctx context.Context, p *process.Process, ourHome string) (Process, bool) {
	host, counts := examineOnce(ctx, p, ourHome)
	if counts && !host.HomeKnown {
		// A process that is just starting or exiting has no environment to read.
		time.Sleep(retryDelay)
		return examineOnce(ctx, p, ourHome)
	}
	return host, counts
}

func examineOnce(ctx context.Context, p *process.Process, ourHome string) (host Process, counts bool) {
	args := arguments(ctx, p)
	command, isHost := recognise(args, func() string { return workingDir(ctx, p) })
	if !isHost || isForkOfParent(ctx, p, args) {
		return Process{}, false
	}
	same, known := sameFolder(asSeenBy(p, homeOf(ctx, p, command)), ourHome)
	// Another user's DSH counts only when it is known to share our home, as under sudo.
	if !same && (known || belongsToOtherUser(ctx, p)) {
		return Process{}, false
	}
	host = Process{PID: int(p.Pid), Scripted: command.scripted, HomeKnown: known, desktop: command.desktop}
	host.Profile, host.Script = profileOf(args, command.desktop), args[scriptIndex(args)]
	if host.Runtime, _ = p.ExeWithContext(ctx); !filepath.IsAbs(host.Script) {
		host.Script = filepath.Join(workingDir(ctx, p), host.Script)
	}
	if started, err := p.CreateTimeWithContext(ctx); err == nil {
		host.Started = time.UnixMilli(started)
	}
	return host, true
}

func workingDir(ctx context.Context, p *process.Process) string {
	dir, _ := p.CwdWithContext(ctx)
	return dir
}

// isForkOfParent spots the copy that a host makes of itself for a moment, whenever it starts a tool.
func isForkOfParent(ctx context.Context, p *process.Process, args []string) bool {
	if !forks {
		return false
	}
	pid, err := p.PpidWithContext(ctx)
	if err != nil {
		return false
	}
	parent := &process.Process{Pid: pid}
	if !slices.Equal(args, arguments(ctx, parent)) {
		return false
	}
	own, _ := p.EnvironWithContext(ctx)
	inherited, _ := parent.EnvironWithContext(ctx)
	return slices.Equal(own, inherited)
}
