//go:build unix

package scratch

import (
	"os"
	"os/exec"
	"slices"
	"syscall"

	"github.com/shirou/gopsutil/v4/process"
)

func linkFolder(target, link string) error { return os.Symlink(target, link) }

// startTree gives the program a process group of its own.
func startTree(command *exec.Cmd, marker string) (end func(), err error) {
	command.SysProcAttr = ownGroup()
	return func() {
		// A child may have left the group. It is then known by its parent or, once that has gone, by its environment.
		pids, _ := process.Pids()
		ours := []int32{int32(command.Process.Pid)}
		parents := map[int32]int32{}
		for _, pid := range pids {
			one := &process.Process{Pid: pid}
			if environment, _ := one.Environ(); slices.Contains(environment, marker) {
				ours = append(ours, pid)
			} else {
				parents[pid], _ = one.Ppid()
			}
		}
		// The id of a program that has been waited for may be another's by now.
		if command.Process.Signal(syscall.Signal(0)) != nil {
			ours = ours[1:]
		}
		for i := 0; i < len(ours); i++ {
			for pid, parent := range parents {
				if parent == ours[i] && !slices.Contains(ours, pid) {
					ours = append(ours, pid)
				}
			}
		}
		_ = syscall.Kill(-command.Process.Pid, syscall.SIGKILL)
		for _, pid := range ours {
			_ = syscall.Kill(int(pid), syscall.SIGKILL)
		}
	}, command.Start()
}
