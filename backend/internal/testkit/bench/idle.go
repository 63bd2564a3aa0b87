//go:build linux

package main

import (
	"fmt"
	"log"
	"path/filepath"
	"slices"
	"strconv"
	"time"

	"github.com/shirou/gopsutil/v4/process"

	"dsh-keeper/backend/internal/fsx"
)

const (
	// warmUpFor lets Keeper make its first check, and rest after it.
	warmUpFor  = 15 * time.Second
	observeFor = 30 * time.Second
)

func (b *bench) idle() {
	b.idleOn("the sample home", 40, nil, "--demo")
	h := b.indexed(usual)
	b.idleOn(fmt.Sprint(h.Conversations, " conversations"), 60, h, "--home", h.Path)
}

// idleOn measures all of Keeper's processes, first as after a login, and again when a window has come and gone.
func (b *bench) idleOn(where string, mostMiB float64, counted *home, flags ...string) {
	b.onDesktop(func(d *desktop) {
		tray := must(process.NewProcess(int32(d.start(d.command(append([]string{b.program("dsh-keeper"), "--hidden"}, flags...)...)))))
		memory := func(when string) {
			used := mebibytes(family(tray))
			b.report("Idle memory, "+where+", "+when, fmt.Sprintf("%.0f MiB", used), "", "", fmt.Sprintf("≤ %.0f MiB", mostMiB), used <= mostMiB)
		}
		time.Sleep(warmUpFor)
		memory("started in the tray")

		d.clickIcon()
		await("the list", d.showsRows)
		time.Sleep(warmUpFor)
		d.closeWindow()
		await("the window's process to exit", func() bool {
			time.Sleep(time.Second)
			return len(family(tray)) == 1
		})
		memory("after the window was open")
		if counted == nil {
			return
		}
		before := busySeconds(tray)
		opens := countLogOpens(counted.layout(), func() { time.Sleep(observeFor) })
		share := 100 * (busySeconds(tray) - before) / observeFor.Seconds()
		b.report("Idle: logs opened", strconv.Itoa(opens), "", "", "0", opens == 0)
		b.report("Idle: share of a core", fmt.Sprintf("%.2f%%", share), "", "", "< 0.5%", share < 0.5)
	})
}

// opening times a click on the icon until the list's rows are on the screen, with no window's process running.
func (b *bench) opening() {
	h := b.indexed(usual)
	b.onDesktop(func(d *desktop) {
		tray := must(process.NewProcess(int32(d.start(d.command(b.program("dsh-keeper"), "--hidden", "--home", h.Path)))))
		time.Sleep(warmUpFor)
		timed := func(start func()) time.Duration {
			await("an empty screen", func() bool { return d.window() == "" && !d.showsRows() && len(family(tray)) == 1 })
			began := time.Now()
			start()
			await("the rows", d.showsRows)
			took := time.Since(began)
			check(must(process.NewProcess(int32(must(strconv.Atoi(d.xdotool("getwindowpid", d.window())))))).Terminate())
			return took
		}
		var bare, keeper []time.Duration
		// The first round fills the caches of fonts and files.
		for range 1 + 3*b.rounds {
			bare = append(bare, timed(func() { d.start(d.command(b.program("bare"))) }))
			keeper = append(keeper, timed(d.clickIcon))
		}
		log.Printf("  Keeper %v, bare %v", keeper, bare)
		middle := func(times []time.Duration) time.Duration {
			return slices.Sorted(slices.Values(times[1:]))[len(times[1:])/2]
		}
		ours, theirs := middle(keeper), middle(bare)
		ratio := ours.Seconds() / theirs.Seconds()
		b.report(fmt.Sprint("Click to a usable list of ", h.Conversations), fmt.Sprint(ours.Milliseconds(), " ms"),
			fmt.Sprint(theirs.Milliseconds(), " ms"), fmt.Sprintf("%.2f×", ratio), "≤ 1.5×", ratio <= 1.5)
	})
}

// startOnList has the window open on a panel that lists every conversation.
func (b *bench) startOnList() {
	path := filepath.Join(b.scratch, ".config", "dsh-keeper", "preferences.json")
	check(fsx.Direct.WriteFile(path, []byte(`{"version":1,"panel":"conversations","theme":"light"}`)))
}

// mebibytes is the proportional size, which counts a page that several processes share only once among them.
func mebibytes(processes []*process.Process) (total float64) {
	for _, member := range processes {
		share := float64((*must(member.MemoryMaps(true)))[0].Pss) / 1024
		log.Printf("  %.0f MiB: %s", share, must(member.Name()))
		total += share
	}
	return total
}

func family(parent *process.Process) []*process.Process {
	members := []*process.Process{parent}
	children, _ := parent.Children()
	for _, child := range children {
		members = append(members, family(child)...)
	}
	return members
}

func busySeconds(of *process.Process) float64 {
	times := must(of.Times())
	return times.User + times.System
}
