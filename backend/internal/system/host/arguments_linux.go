package host

import (
	"context"
	"strconv"
	"strings"

	"github.com/shirou/gopsutil/v4/process"
	"golang.org/x/sys/unix"
)

// arguments runs for every process at each look, so it takes three system calls where the library takes ten.
func arguments(ctx context.Context, p *process.Process) []string {
	var line [2048]byte
	if file, err := unix.Open("/proc/"+strconv.Itoa(int(p.Pid))+"/cmdline", unix.O_RDONLY|unix.O_CLOEXEC, 0); err == nil {
		length, err := unix.Read(file, line[:])
		_ = unix.Close(file)
		if err == nil && length < len(line) {
			return strings.Split(strings.TrimRight(string(line[:length]), "\x00"), "\x00")
		}
	}
	args, _ := p.CmdlineSliceWithContext(ctx)
	return args
}
