package scratch

import (
	"os/exec"
	"runtime"
	"sync"
	"time"
)

const (
	maxOutputBytes = 256 << 10
	// outputDelay is how long the last of the output is waited for, since a child may keep the pipe open.
	outputDelay = time.Second
)

// Process is a running program, with all that it starts.
type Process struct {
	// Exited is closed when the program itself has gone, and Printed gets a value when there is more output.
	Exited  chan struct{}
	Printed chan struct{}

	endTree func()
	mutex   sync.Mutex
	output  []byte
}

// Start starts a command. The marker is an entry of its environment that no other process has.
func Start(command *exec.Cmd, marker string) (*Process, error) {
	p := &Process{Exited: make(chan struct{}), Printed: make(chan struct{}, 1)}
	command.Stdout, command.Stderr, command.WaitDelay = p, p, outputDelay
	started := make(chan error)
	go func() {
		// Linux ends the program when the thread that started it ends, so that it does not outlive a killed Keeper.
		runtime.LockOSThread()
		defer runtime.UnlockOSThread()
		defer close(p.Exited)
		var err error
		p.endTree, err = startTree(command, marker)
		if started <- err; err == nil {
			_ = command.Wait()
		}
	}()
	return p, <-started
}

// End kills the program and all that it started.
func (p *Process) End() {
	p.endTree()
	<-p.Exited
}

// Write keeps the end of the output.
func (p *Process) Write(text []byte) (int, error) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	p.output = append(p.output, text...)
	p.output = p.output[max(len(p.output)-maxOutputBytes, 0):]
	select {
	case p.Printed <- struct{}{}:
	default:
	}
	return len(text), nil
}

// Output is what it has printed so far, on both streams.
func (p *Process) Output() string {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	return string(p.output)
}
