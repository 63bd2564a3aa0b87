package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"
)

// command is a program to run, in the checkout's root unless dir is set.
type command struct {
	args []string
	dir  string
	env  []string
	// shown stands in the output for a line that is too long to read.
	shown string
}

func program(args ...string) command { return command{args: args} }

func (c command) in(dir string) command {
	c.dir = dir
	return c
}

func (c command) with(env ...string) command {
	c.env = slices.Concat(c.env, env)
	return c
}

func (c command) shownAs(line string) command {
	c.shown = line
	return c
}

func (c command) prepare() *exec.Cmd {
	cmd := exec.CommandContext(context.Background(), c.args[0], c.args[1:]...)
	cmd.Dir = c.dir
	cmd.Env = append(cmd.Environ(), c.env...)
	return cmd
}

// run shows the command and its output.
func (c command) run() error { return c.runTo(os.Stdout) }

// runQuietly shows only the command and its errors.
func (c command) runQuietly() error { return c.runTo(io.Discard) }

func (c command) runTo(output io.Writer) error {
	line := cmp.Or(c.shown, strings.Join(append([]string{filepath.Base(c.args[0])}, c.args[1:]...), " "))
	fmt.Println("$", line)
	cmd := c.prepare()
	cmd.Stdout, cmd.Stderr = output, os.Stderr
	if running != nil {
		if cmd.Stderr = io.MultiWriter(os.Stderr, running); output == os.Stdout {
			cmd.Stdout = io.MultiWriter(output, running)
		}
		// A service that the command leaves running would keep the pipes open.
		cmd.WaitDelay = 5 * time.Second
		defer func() { running.cpu += cpuTime(cmd.ProcessState) }()
	}
	if err := cmd.Run(); err != nil && !errors.Is(err, exec.ErrWaitDelay) {
		return fmt.Errorf("%s: %w", line, err)
	}
	return nil
}

// answer gives what the command prints, or nothing if it fails.
func (c command) answer() string {
	output, err := c.prepare().Output()
	if err != nil {
		return ""
	}
	return strings.TrimSpace(string(output))
}

// inOrder runs steps until one fails.
func inOrder(steps ...func() error) error {
	for _, step := range steps {
		if err := step(); err != nil {
			return err
		}
	}
	return nil
}

func onPath(name string) bool {
	_, err := exec.LookPath(name)
	return err == nil
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

func executable(name string) string {
	if runtime.GOOS == "windows" {
		return name + ".exe"
	}
	return name
}
