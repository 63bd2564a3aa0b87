package dshtest

import (
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"strings"
	"sync"
	"time"
)

// child is a process that a test started.
type child struct {
	process *os.Process
	output  transcript
	exited  chan struct{}
}

func startChild(command *exec.Cmd) (*child, error) {
	c := &child{exited: make(chan struct{})}
	command.Stdout, command.Stderr = &c.output, &c.output
	// A tool that outlives DSH would keep the pipes, and so Wait, open.
	command.WaitDelay = time.Second
	command.SysProcAttr = dieWithParent()
	started := make(chan error)
	go func() {
		// Linux takes the thread that started a process for its parent, so that thread must last.
		runtime.LockOSThread()
		defer runtime.UnlockOSThread()
		defer close(c.exited)
		err := command.Start()
		c.process = command.Process
		started <- err
		if err == nil {
			_ = command.Wait()
		}
	}()
	return c, <-started
}

func (c *child) kill() {
	_ = c.process.Kill()
	<-c.exited
}

// await polls for a condition, and gives up when the process exits.
func (c *child) await(what string, reached func() bool) error {
	deadline := time.After(patience)
	for pause := firstPause; !reached(); pause = min(pause*5/4, longestPause) {
		select {
		case <-c.exited:
			return fmt.Errorf("the process exited while waiting for %s:\n%s", what, c.output.String())
		case <-deadline:
			return fmt.Errorf("gave up waiting for %s:\n%s", what, c.output.String())
		case <-time.After(pause):
		}
	}
	return nil
}

// transcript is output that can be read while it is being written.
type transcript struct {
	mutex sync.Mutex
	text  strings.Builder
}

func (t *transcript) Write(data []byte) (int, error) {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	return t.text.Write(data)
}

func (t *transcript) String() string {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	return t.text.String()
}
