//go:build linux

package main

import (
	"fmt"
	"log"
	"strconv"
	"time"

	"github.com/shirou/gopsutil/v4/process"
)

const (
	// openFor lets the page load its list, and Keeper make its first check.
	openFor    = 12 * time.Second
	warmUp     = 12 * time.Second
	observeFor = 30 * time.Second
)

// rest is what a program and its children use while nothing happens.
type rest struct {
	mebibytes, corePercent float64
	logOpens               int
}

func (b *bench) idle() {
	h := b.indexed(usual)
	for _, way := range []struct {
		name  string
		flags []string
	}{{"window closed", nil}, {"started in the tray", []string{"--hidden"}}} {
		bare, keeper := b.atRest(h, "bare", way.flags, 0), b.atRest(h, "app", way.flags, observeFor)
		name, ratio := "Idle, "+way.name+": ", keeper.mebibytes/bare.mebibytes
		b.report(name+"logs opened", strconv.Itoa(keeper.logOpens), "", "", "0", keeper.logOpens == 0)
		b.report(name+"share of a core", fmt.Sprintf("%.2f%%", keeper.corePercent), "", "", "< 0.5%", keeper.corePercent < 0.5)
		b.report(name+"memory", fmt.Sprintf("%.0f MiB", keeper.mebibytes), fmt.Sprintf("%.0f MiB", bare.mebibytes), fmt.Sprintf("%.2f×", ratio), "≤ 1.3×", ratio <= 1.3)
	}
}

func (b *bench) atRest(h *home, program string, flags []string, observed time.Duration) (used rest) {
	b.onDesktop(func(d *desktop) {
		pid := d.start(d.command(append([]string{b.program(program), "--home", h.Path}, flags...)...))
		if flags == nil {
			await("the window", func() bool { return d.window() != "" })
			time.Sleep(openFor)
			d.closeWindow()
		}
		time.Sleep(warmUp)
		processes := family(must(process.NewProcess(int32(pid))))
		if len(processes) < 2 {
			panic(program + " has quit, or has no page")
		}
		before := busySeconds(processes)
		used.logOpens = countLogOpens(h.layout(), func() { time.Sleep(observed) })
		used.corePercent = 100 * (busySeconds(processes) - before) / observed.Seconds()
		for _, member := range processes {
			// The proportional size, in KiB, counts a page that several processes share only once among them.
			share := float64((*must(member.MemoryMaps(true)))[0].Pss) / 1024
			log.Printf("  %.0f MiB: %s", share, must(member.Name()))
			used.mebibytes += share
		}
	})
	return used
}

func family(parent *process.Process) []*process.Process {
	members := []*process.Process{parent}
	children, _ := parent.Children()
	for _, child := range children {
		members = append(members, family(child)...)
	}
	return members
}

func busySeconds(processes []*process.Process) (total float64) {
	for _, member := range processes {
		times := must(member.Times())
		total += times.User + times.System
	}
	return total
}
