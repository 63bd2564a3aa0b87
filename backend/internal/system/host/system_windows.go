package host

import (
	"context"
	"sync"
	"unsafe"

	"github.com/shirou/gopsutil/v4/process"
	"golang.org/x/sys/windows"
)

const (
	userHomeVariable = "USERPROFILE"
	forks            = false
)

func openToQuery(p *process.Process) (windows.Handle, error) {
	return windows.OpenProcess(windows.PROCESS_QUERY_LIMITED_INFORMATION, false, uint32(p.Pid))
}

// kernelTellsArguments tries the query on this process, so that a system without it does not hide every host.
var kernelTellsArguments = sync.OnceValue(func() bool { return len(commandLine(windows.CurrentProcess())) > 0 })

// arguments asks the kernel. gopsutil reads the process's memory instead, which an elevated DSH refuses,
// and which a virus scanner dislikes when it is done to every process.
func arguments(ctx context.Context, p *process.Process) []string {
	if !kernelTellsArguments() {
		args, _ := p.CmdlineSliceWithContext(ctx)
		return args
	}
	handle, err := openToQuery(p)
	if err != nil {
		return nil
	}
	defer func() { _ = windows.CloseHandle(handle) }()
	return commandLine(handle)
}

func commandLine(handle windows.Handle) []string {
	// The first call fails by design, and gives the size.
	var size uint32
	_ = windows.NtQueryInformationProcess(handle, windows.ProcessCommandLineInformation, nil, 0, &size)
	// The answer is a counted string followed by its text; uint64 elements keep it aligned.
	buffer := make([]uint64, size/8+2)
	answer := unsafe.Pointer(&buffer[0])
	if windows.NtQueryInformationProcess(handle, windows.ProcessCommandLineInformation, answer, size, &size) != nil {
		return nil
	}
	args, _ := windows.DecomposeCommandLine((*windows.NTUnicodeString)(answer).String())
	return args
}

func belongsToOtherUser(_ context.Context, p *process.Process) bool {
	handle, err := openToQuery(p)
	if err != nil {
		return false
	}
	defer func() { _ = windows.CloseHandle(handle) }()
	var token windows.Token
	if windows.OpenProcessToken(handle, windows.TOKEN_QUERY, &token) != nil {
		return false
	}
	defer func() { _ = token.Close() }()
	theirs, err := token.GetTokenUser()
	if err != nil {
		return false
	}
	ours, err := windows.GetCurrentProcessToken().GetTokenUser()
	return err == nil && !theirs.User.Sid.Equals(ours.User.Sid)
}

func asSeenBy(_ *process.Process, path string) string { return path }
