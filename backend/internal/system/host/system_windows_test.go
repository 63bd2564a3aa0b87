package host

import (
	"testing"

	"github.com/shirou/gopsutil/v4/process"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"dsh-keeper/backend/internal/testkit/dshtest"
)

func TestTheKernelTellsACommandLine(t *testing.T) {
	require.True(t, kernelTellsArguments())
	args := []string{`C:\Program Files\nodejs\node.exe`, `C:\用户\bin.js`, `say "hi"`, `D:\two words\`}
	pid, _ := dshtest.StandIn(t, args)
	assert.Equal(t, args, arguments(t.Context(), &process.Process{Pid: int32(pid)}))
}
