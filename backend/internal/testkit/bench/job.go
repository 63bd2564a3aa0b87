//go:build linux

package main

import (
	"bytes"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// quickRounds multiplies the rounds of commands that take well under a second.
const quickRounds = 5

// job is one command line.
type job struct {
	args []string
	// before is not timed.
	before func()
	// It must print proof this many times, so that doing nothing cannot pass for speed. 0 means at least once.
	proof string
	times int
}

func (b *bench) program(name string) string { return filepath.Join(b.programs, name) }

func (b *bench) keeper(h *home, args ...string) job {
	return job{args: append([]string{b.program("dsh-keeper"), "--home", h.Path}, args...)}
}

func (j job) prints(proof string, times int) job {
	j.proof, j.times = proof, times
	return j
}

func (j job) after(before func()) job {
	j.before = before
	return j
}

// environment keeps the user's own settings and trash out of it.
func (b *bench) environment() []string {
	return []string{"PATH=" + os.Getenv("PATH"), "HOME=" + b.scratch, "LANG=C.UTF-8"}
}

// run gives the time from a job's start to its exit, and the time that it kept cores busy.
func (b *bench) run(j job) (elapsed, busy time.Duration) {
	if j.before != nil {
		j.before()
	}
	output := must(os.Create(filepath.Join(b.scratch, "output")))
	defer output.Close()
	var complaints bytes.Buffer
	command := exec.Command(j.args[0], j.args[1:]...)
	command.Env, command.Stdout, command.Stderr = b.environment(), output, &complaints
	began := time.Now()
	err := command.Run()
	elapsed = time.Since(began)
	printed := must(os.ReadFile(output.Name()))
	if times := bytes.Count(printed, []byte(j.proof)); err == nil && (times == 0 || j.times > 0 && times != j.times) {
		err = fmt.Errorf("it printed %q %d times, not %d", j.proof, times, j.times)
	}
	if err != nil {
		panic(fmt.Errorf("%.300s: %w\n%.500s%.500s", strings.Join(j.args, " "), err, &complaints, printed))
	}
	return elapsed, command.ProcessState.UserTime() + command.ProcessState.SystemTime()
}

// race runs the jobs in turn, round after round, and gives each one's median time.
func (b *bench) race(rounds int, jobs ...job) []time.Duration {
	elapsed, busy := make([][]time.Duration, len(jobs)), make([][]time.Duration, len(jobs))
	for range rounds {
		for i, j := range jobs {
			took, used := b.run(j)
			elapsed[i], busy[i] = append(elapsed[i], took), append(busy[i], used)
		}
	}
	medians := make([]time.Duration, len(jobs))
	for i, j := range jobs {
		medians[i] = median(elapsed[i])
		log.Printf("  %s (%s to %s), %s of CPU: %.110s", seconds(medians[i]), seconds(slices.Min(elapsed[i])), seconds(slices.Max(elapsed[i])),
			seconds(median(busy[i])), strings.NewReplacer(b.programs+"/", "", b.scratch+"/", "").Replace(strings.Join(j.args, " ")))
	}
	return medians
}

func median(times []time.Duration) time.Duration {
	return slices.Sorted(slices.Values(times))[len(times)/2]
}

func seconds(span time.Duration) string {
	if span < time.Second {
		return fmt.Sprintf("%d ms", span.Milliseconds())
	}
	return fmt.Sprintf("%.1f s", span.Seconds())
}

func (b *bench) atMost(limit float64, name string, keeper, baseline time.Duration) {
	ratio := keeper.Seconds() / baseline.Seconds()
	b.report(name, seconds(keeper), seconds(baseline), fmt.Sprintf("%.1f× as long", ratio), fmt.Sprintf("≤ %g×", limit), ratio <= limit)
}

func (b *bench) fasterBy(factor float64, name string, keeper, baseline time.Duration) {
	ratio := baseline.Seconds() / keeper.Seconds()
	b.report(name, seconds(keeper), seconds(baseline), fmt.Sprintf("%.0f× faster", ratio), fmt.Sprintf("≥ %g×", factor), ratio >= factor)
}
