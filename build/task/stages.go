package main

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"regexp"
	"strings"
	"sync"
	"time"

	"github.com/shirou/gopsutil/v4/cpu"
)

type check struct {
	name string
	run  func() error
}

// skipError says why a check did not run.
type skipError string

func (e skipError) Error() string { return string(e) }

const errOtherSystem = skipError("runs on Linux only")

// result has what a check's commands printed, and the CPU time that they took.
type result struct {
	name      string
	took, cpu time.Duration
	err       error

	mutex  sync.Mutex
	output bytes.Buffer
}

func (r *result) Write(data []byte) (int, error) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	return r.output.Write(data)
}

func cpuTime(state *os.ProcessState) time.Duration {
	if state == nil {
		return 0
	}
	return state.UserTime() + state.SystemTime()
}

// busySeconds is the machine's CPU time so far. It has what cpuTime misses: the processes that detach, as Wine's do.
func busySeconds() (seconds float64) {
	times, _ := cpu.Times(false)
	for _, spent := range times {
		seconds += spent.User + spent.Nice + spent.System + spent.Irq + spent.Softirq
	}
	return seconds
}

// running is the result of the check that runChecks is at, if any.
var running *result

// runChecks goes on after a failure, so that one run shows everything that is wrong.
func runChecks(checks []check) (results []*result) {
	for _, c := range checks {
		fmt.Printf("\n== %s\n", c.name)
		began := time.Now()
		running = &result{name: c.name}
		running.err = c.run()
		running.took = time.Since(began)
		results = append(results, running)
	}
	running = nil
	return results
}

// startTask runs a task in another process. Its output is held back until it is awaited.
func startTask(name, task string) (await func() *result) {
	r, began := &result{name: name}, time.Now()
	var ended sync.WaitGroup
	ended.Go(func() {
		var self string
		if self, r.err = os.Executable(); r.err == nil {
			cmd := program(self, task).prepare()
			cmd.Stdout, cmd.Stderr = r, r
			r.err = cmd.Run()
			r.took, r.cpu = time.Since(began), cpuTime(cmd.ProcessState)
		}
	})
	return func() *result {
		ended.Wait()
		fmt.Printf("\n== %s\n%s", name, &r.output)
		return r
	}
}

// passed matches a line about a Go package or a browser test that has passed.
var passed = regexp.MustCompile(`(?m)^(ok  \t|\?   \t|  ✓ ).*\n`)

// summarise first repeats the output of what failed, because only the end of a CI log may be shown.
func summarise(results []*result) error {
	var failed []string
	var table strings.Builder
	for _, r := range results {
		outcome := "ok"
		if _, skipped := errors.AsType[skipError](r.err); skipped {
			outcome = "skipped: " + r.err.Error()
		} else if r.err != nil {
			outcome, failed = "FAILED", append(failed, r.name)
			fmt.Printf("\n== FAILED: %s\n%s%v\n", r.name, passed.ReplaceAll(r.output.Bytes(), nil), r.err)
		}
		fmt.Fprintf(&table, "%-14s %4.0f s %4.0f s of CPU  %s\n", r.name, r.took.Seconds(), r.cpu.Seconds(), outcome)
	}
	fmt.Print("\n", &table)
	if len(failed) > 0 {
		return fmt.Errorf("failed: %s", strings.Join(failed, ", "))
	}
	return nil
}
