//go:build unix && !linux

package host

import (
	"context"

	"github.com/shirou/gopsutil/v4/process"
)

func arguments(ctx context.Context, p *process.Process) []string {
	args, _ := p.CmdlineSliceWithContext(ctx)
	return args
}
