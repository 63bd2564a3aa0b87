//go:build linux

// Bench measures whole commands beside their baselines. Run it with `go run ./build/task bench`; docs/dev/performance.md
// gives the method.
package main

import (
	"flag"
	"fmt"
	"log"
	"os"
	"runtime"
	"slices"
	"strings"

	"github.com/shirou/gopsutil/v4/cpu"
	"github.com/shirou/gopsutil/v4/load"
)

type row struct {
	name string
	run  func(*bench)
}

var rows = []row{
	{"list", (*bench).list}, {"read", (*bench).read}, {"search", (*bench).search}, {"usage", (*bench).usage},
	{"tenfold", (*bench).tenfold}, {"batch", (*bench).batch}, {"bridged", (*bench).bridged},
	{"memory", (*bench).memory}, {"size", (*bench).indexSize},
	{"idle", (*bench).idle}, {"opening", (*bench).opening}, {"checkpoint", (*bench).checkpoint},
	{"backup", (*bench).backup}, {"page", (*bench).page},
}

// bench is one run.
type bench struct {
	// programs holds Keeper's two programs, bare and floor, which the task has built.
	programs string
	// homes keeps generated homes between runs, for as long as generator stays the same.
	homes, generator string
	// scratch holds the copies of homes that commands run on, and stands in for the user's folders.
	scratch        string
	rounds, shrink int

	results []string
}

func main() {
	var b bench
	flag.StringVar(&b.programs, "programs", "", "set by the task")
	flag.StringVar(&b.homes, "homes", "", "where to keep the generated homes")
	flag.StringVar(&b.generator, "generator", "", "set by the task")
	flag.IntVar(&b.rounds, "rounds", 3, "how often to run each slow command; quick ones run five times as often")
	flag.IntVar(&b.shrink, "shrink", 1, "divide every home by this, for a quick look")
	flag.Parse()
	log.SetFlags(log.Ltime)
	if b.rounds < 1 || b.shrink < 1 || b.shrink > 50 {
		log.Fatal("-rounds is at least 1, and -shrink is 1 to 50")
	}
	chosen := choose(flag.Args())
	check(os.MkdirAll(b.homes, 0o700))
	b.scratch = must(os.MkdirTemp(b.homes, "run-"))
	before := must(load.Avg()).Load1
	failed := false
	for _, row := range chosen {
		failed = !b.attempt(row) || failed
	}
	check(os.RemoveAll(b.scratch))
	fmt.Printf("\n%s, %d cores. Load %.1f at the start and %.1f at the end. The homes stay in %s.\n\n",
		must(cpu.Info())[0].ModelName, runtime.NumCPU(), before, must(load.Avg()).Load1, b.homes)
	fmt.Printf("| Job | Keeper | Baseline | Result | Aim | Holds |\n|---|---|---|---|---|---|\n%s\n", strings.Join(b.results, "\n"))
	if failed {
		os.Exit(1)
	}
}

func choose(names []string) []row {
	if len(names) == 0 {
		return rows
	}
	var known []string
	for _, row := range rows {
		known = append(known, row.name)
	}
	var chosen []row
	for _, name := range names {
		if !slices.Contains(known, name) {
			log.Fatalf("there is no row %q. The rows are: %s", name, strings.Join(known, " "))
		}
		chosen = append(chosen, rows[slices.Index(known, name)])
	}
	return chosen
}

// attempt keeps a row that cannot be measured from losing the others' results.
func (b *bench) attempt(row row) (measured bool) {
	defer func() {
		if failure := recover(); failure != nil {
			log.Print(failure)
			b.report(row.name, "", "", "not measured", "", false)
		}
	}()
	row.run(b)
	return true
}

func (b *bench) report(job, keeper, baseline, result, aim string, holds bool) {
	verdict := "**no**"
	if holds {
		verdict = "yes"
	}
	line := "| " + strings.Join([]string{job, keeper, baseline, result, aim, verdict}, " | ") + " |"
	log.Print(line)
	b.results = append(b.results, line)
}

// check ends the row.
func check(err error) {
	if err != nil {
		panic(err)
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}
