package main

import (
	"os"
	"runtime"
	"slices"
	"sync"

	"github.com/shirou/gopsutil/v4/disk"
	"github.com/shirou/gopsutil/v4/mem"
)

// memoryFolder gives a folder for this run on Linux's file system in memory, where the tests' many small files cost far
// less. It is empty where that has no room or runs no programs, as in most containers.
var memoryFolder = sync.OnceValue(func() string {
	const root, room = "/dev/shm", 4 << 30
	if runtime.GOOS != "linux" {
		return ""
	}
	mounts, _ := disk.Partitions(true)
	if slices.ContainsFunc(mounts, func(m disk.PartitionStat) bool { return m.Mountpoint == root && slices.Contains(m.Opts, "noexec") }) {
		return ""
	}
	if usage, err := disk.Usage(root); err != nil || usage.Free < room {
		return ""
	}
	if memory, err := mem.VirtualMemory(); err != nil || memory.Available < 2*room {
		return ""
	}
	// The name is short, because a socket's path has a limit.
	folder, err := os.MkdirTemp(root, "")
	if err != nil {
		return ""
	}
	atExit = append(atExit, func() { _ = os.RemoveAll(folder) })
	// A test that gives up root must still reach its own folder.
	if os.Chmod(folder, 0o711) != nil {
		return ""
	}
	return folder
})

// inMemory is the environment that puts a command's temporary files in memoryFolder.
func inMemory() []string {
	if memoryFolder() == "" {
		return nil
	}
	return []string{"TMPDIR=" + memoryFolder()}
}
